package dev.ringmark.daemon.services;

import dev.ringmark.daemon.view.ProcessView;
import dev.ringmark.os.Platform;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the run directory through which a JVM can be reached, whichever user and container it has. */
public final class RunDirectories {
    private RunDirectories() {}

    /**
     * The one for all these processes: this user's own, unless they are elsewhere.
     *
     * @param create whether to create it if it is missing
     */
    public static RunDirectory reaching(List<ProcessLookup> processes, boolean create) throws IOException {
        RunDirectory own = RunDirectory.findConfigured();
        Map<Path, RunDirectory> found = new LinkedHashMap<>();
        for (ProcessLookup process : processes) {
            LinuxJvm jvm = process.jvmOutside(own);
            RunDirectory run = jvm == null ? null : otherThanOwn(jvm, create);
            found.put((run == null ? own : run).path(), run == null ? own : run);
        }
        if (found.size() > 1) {
            throw new IOException(
                    "these processes differ in user, container or run directory; use one command for each");
        } else if (found.isEmpty() || found.containsValue(own)) {
            return create ? RunDirectory.openConfigured() : own;
        }
        return found.values().iterator().next();
    }

    /** Those in which it has an instance. */
    static List<RunDirectory> usedBy(LinuxJvm jvm) throws IOException {
        List<RunDirectory> used = new ArrayList<>();
        for (String path : jvm.runDirectories()) {
            used.add(open(jvm, jvm.view().path(path), false));
        }
        return used;
    }

    /** Whether it has that directory at that path, and owns it. */
    public static boolean isUsableBy(LinuxJvm jvm, RunDirectory run) {
        return (ProcessView.isForeign(run.path()) || jvm.userId() == Platform.userId())
                && jvm.view().sees(run.path());
    }

    /** Null if it has no instance yet, and can use this user's directory. */
    private static @Nullable RunDirectory otherThanOwn(LinuxJvm jvm, boolean create) throws IOException {
        try {
            List<RunDirectory> used = usedBy(jvm);
            RunDirectory run = used.isEmpty() ? toUse(jvm, create) : used.get(0);
            if (run != null && Files.isDirectory(run.path())) {
                jvm.view().retain(run.path());
            }
            return run;
        } catch (IOException e) {
            throw new IOException("cannot reach process " + jvm.process().pid() + ": " + PrivateFiles.describe(e), e);
        }
    }

    private static @Nullable RunDirectory toUse(LinuxJvm jvm, boolean create) throws IOException {
        if (jvm.userId() == Platform.userId()) {
            RunDirectory own = create ? RunDirectory.openConfigured() : RunDirectory.findConfigured();
            if (jvm.process().sharesFiles() || isUsableBy(jvm, own)) {
                return null;
            }
        }
        String configured = jvm.setting(RunDirectory.DIR_VARIABLE);
        if (!configured.isEmpty() && !configured.startsWith("~")) {
            return open(jvm, jvm.resolve(configured), create);
        }
        String name = "ringmark-" + jvm.process().innerUserId();
        Path inTmp = jvm.view().path("/tmp").resolve(name);
        Path sharedMemory = jvm.view().path("/dev/shm");
        try {
            return open(jvm, Files.isDirectory(sharedMemory) ? sharedMemory.resolve(name) : inTmp, create);
        } catch (IOException readOnly) {
            // An attached agent is told its directory, so any will do.
            return open(jvm, inTmp, create);
        }
    }

    private static RunDirectory open(LinuxJvm jvm, Path path, boolean create) throws IOException {
        return RunDirectory.ofUser(path, jvm.userId(), create);
    }
}

package dev.ringmark.consumer;

import dev.ringmark.os.FileLocks;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.rundir.InstanceDirectory;
import dev.ringmark.rundir.InstanceInfo;
import dev.ringmark.rundir.RecordingDirectory;
import dev.ringmark.rundir.RecordingFiles;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Recovers or deletes the rings of a service's earlier runs, so that a crash loop cannot fill shared memory. */
public final class LeftoverRings {
    /** How many dead instances of one service may keep their rings, for a process that can reach their output. */
    private static final int KEPT = 2;

    /** Higher, since a daemon recovers rings within moments unless it is stuck. */
    private static final int KEPT_FOR_DAEMON = 8;

    private LeftoverRings() {}

    /** Finishes their traces where it can, and deletes the oldest of the rings that are then left. */
    public static void recover(RunDirectory run, String service, Consumer<String> reports) throws IOException {
        List<InstanceDirectory> dead = deadInstances(run, service);
        if (dead.isEmpty()) {
            return;
        }
        for (RecordingDirectory orphan : Recovery.orphans(run)) {
            for (InstanceDirectory instance : dead) {
                if (instance.id().equals(orphan.instance().id())) {
                    finish(orphan, reports);
                }
            }
        }
        int kept = 0;
        int limit = run.hasDaemon() ? KEPT_FOR_DAEMON : KEPT;
        for (InstanceDirectory instance : dead) {
            if (!instance.removeIfDrained() && ++kept > limit) {
                evict(run, instance, reports);
            }
        }
    }

    /** Newest first. */
    private static List<InstanceDirectory> deadInstances(RunDirectory run, String service) throws IOException {
        SortedMap<String, InstanceDirectory> byAge = new TreeMap<>(Collections.reverseOrder());
        for (InstanceDirectory instance : run.instances()) {
            try {
                InstanceInfo info = instance.recordings().isEmpty() ? null : instance.info();
                if (info != null && info.service().equals(service) && instance.isDead()) {
                    byAge.put(info.startedMs() + " " + info.id(), instance);
                }
            } catch (IOException ofAnotherReleaseOrJustRemoved) {
                // Removed meanwhile, or from a release that this one cannot read; so it is left alone.
            }
        }
        return new ArrayList<>(byAge.values());
    }

    private static void finish(RecordingDirectory orphan, Consumer<String> reports) {
        try {
            RecordingFiles files = orphan.open();
            Summary summary = Recovery.reachesOutput(files) ? Recovery.finish(files, null, reports) : null;
            if (summary != null) {
                reports.accept("recovered from process " + files.info().origin().pid() + ": " + summary.describe());
            }
        } catch (IOException e) {
            if (orphan.exists()) {
                reports.accept("cannot recover an earlier run: " + PrivateFiles.describe(e));
            }
        }
    }

    private static void evict(RunDirectory run, InstanceDirectory instance, Consumer<String> reports)
            throws IOException {
        for (RecordingDirectory recording : instance.recordings()) {
            try (FileLocks.Held claim = run.requests().hasOwner(recording.id()) ? null : recording.claim(0)) {
                if (claim != null) {
                    recording.delete();
                    reports.accept("deleted the rings of an earlier run, " + recording.path()
                            + ", to make room; 'ringmark recover' or a daemon would have saved them");
                }
            } catch (NoSuchFileException takenByAnother) {
                // Another process has removed it.
            }
        }
        instance.removeIfDrained();
    }
}

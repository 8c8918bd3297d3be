package dev.ringmark.consumer;

import dev.ringmark.consumer.output.CtfDirectory;
import dev.ringmark.consumer.output.OutputDirectory;
import dev.ringmark.consumer.output.Retention;
import dev.ringmark.consumer.output.StreamTail;
import dev.ringmark.consumer.output.TraceDirectory;
import dev.ringmark.os.FileLocks;
import dev.ringmark.os.Platform;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.rundir.Drainer;
import dev.ringmark.rundir.InstanceDirectory;
import dev.ringmark.rundir.RecordingDirectory;
import dev.ringmark.rundir.RecordingFiles;
import dev.ringmark.rundir.RecordingInfo;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finishes the traces that a dead service, or a dead consumer, left unfinished. */
public final class Recovery {
    private static final long CLAIM_WAIT_NS = TimeUnit.MILLISECONDS.toNanos(20);

    private Recovery() {}

    /** The recordings that no writer adds to any more, and that no living consumer has claimed or is about to. */
    public static List<RecordingDirectory> orphans(RunDirectory run) throws IOException {
        List<RecordingDirectory> orphans = new ArrayList<>();
        for (InstanceDirectory instance : run.instances()) {
            for (RecordingDirectory recording : instance.recordings()) {
                if (isOrphan(run, recording)) {
                    orphans.add(recording);
                }
            }
        }
        return orphans;
    }

    /**
     * Whether this process appears to see the same output directory as the recording's consumer. In another container
     * or on another host it may not.
     */
    public static boolean reachesOutput(RecordingFiles files) {
        Path output = files.info().output();
        // Retention may have deleted all that was drained.
        return (files.rings().wasDrained() && !files.info().options().storage().hasRetention())
                ? Files.isDirectory(TraceDirectory.pathFor(output, files))
                : Files.isDirectory(output);
    }

    /**
     * Finishes the trace of closed or dead rings, and removes them. If it throws, they stay.
     *
     * @param output null to finish it in place; otherwise what was written so far is copied there first
     * @return null if another consumer has claimed them
     */
    public static @Nullable Summary finish(RecordingFiles files, @Nullable Path output, Consumer<String> problems)
            throws IOException {
        RecordingInfo info = files.info();
        boolean trusted = Platform.isOwnedByThisUser(files.path());
        if (output == null && !trusted) {
            throw new IOException(files.path() + " belongs to another user, so name an output directory");
        }
        Path target = output == null ? info.output() : output;
        try (FileLocks.Held claim = files.directory().claim(CLAIM_WAIT_NS)) {
            if (claim == null) {
                return null;
            }
            files.checkIntact();
            if (output != null && trusted) {
                copyEarlierCtfDirectories(files, output);
            }
            Retention retention = output == null
                    ? Retention.of(target, info.family(), info.options().storage(), problems)
                    : null;
            return info.overwrites()
                    ? new FlightRecorder(files, target, retention, problems).finishOrKeep()
                    : TraceWriter.open(files, target, retention, problems).finishOrKeep();
        }
    }

    /**
     * Truncates half-written packets from the traces in an output directory whose consumer was killed, so that other
     * CTF readers accept them. Surviving rings can still be recovered afterwards. Returns the traces that it repaired.
     */
    public static List<Path> repairTraces(Path output) throws IOException {
        List<Path> repaired = new ArrayList<>();
        for (Path trace : PrivateFiles.list(output)) {
            if (repairTrace(trace)) {
                repaired.add(trace);
            }
        }
        return repaired;
    }

    /** Repairs one recording's directory. Returns false for any other file, and for a trace that needs no repair. */
    public static boolean repairTrace(Path trace) throws IOException {
        Path unfinished = trace.resolve(TraceDirectory.RESERVE);
        if (!Files.isWritable(unfinished) || !Files.isDirectory(trace, LinkOption.NOFOLLOW_LINKS)) {
            return false;
        }
        try (FileLocks.Held lock = FileLocks.hold(trace.resolve(TraceDirectory.LOCK), 0)) {
            if (lock == null) {
                return false;
            }
            TraceDirectory.deleteDrafts(trace);
            List<CtfDirectory> ctfDirectories = CtfDirectory.listIn(trace);
            if (!ctfDirectories.isEmpty()) {
                StreamTail.repairAll(ctfDirectories.get(ctfDirectories.size() - 1));
            }
            Files.deleteIfExists(unfinished);
            return true;
        }
    }

    private static boolean isOrphan(RunDirectory run, RecordingDirectory recording) throws IOException {
        boolean dead = recording.instance().isDead();
        try {
            Drainer drainer = recording.info().drainer();
            boolean awaited = (drainer == Drainer.DAEMON && run.hasDaemon())
                    || (drainer == Drainer.COMMAND && run.requests().hasOwner(recording.id()))
                    || (drainer == Drainer.SERVICE && !dead);
            return !awaited
                    && !recording.isClaimed()
                    && (dead || recording.counters().closed());
        } catch (IOException unreadable) {
            // The attempt to finish it will report the error.
            return dead && recording.exists() && !recording.isClaimed();
        }
    }

    private static void copyEarlierCtfDirectories(RecordingFiles files, Path output) throws IOException {
        Path original = TraceDirectory.pathFor(files.info().output(), files);
        Path copy = TraceDirectory.pathFor(output, files);
        if (!Files.isDirectory(original) || Files.exists(copy)) {
            return;
        }
        OutputDirectory.prepare(output);
        Path draft = PrivateFiles.draftOf(copy);
        try {
            PrivateFiles.deleteTree(draft);
            PrivateFiles.createDirectory(draft);
            for (CtfDirectory ctf : CtfDirectory.listIn(original)) {
                Path into =
                        PrivateFiles.createDirectory(draft.resolve(ctf.path().getFileName()));
                for (Path file : ctf.ownFiles()) {
                    Files.copy(file, into.resolve(file.getFileName()));
                }
            }
            PrivateFiles.rename(draft, copy);
        } finally {
            PrivateFiles.deleteTree(draft);
        }
    }
}

package dev.ringmark.daemon.recover;

import dev.ringmark.consumer.BackgroundThreads;
import dev.ringmark.consumer.Recovery;
import dev.ringmark.consumer.Summary;
import dev.ringmark.format.TraceMetadata;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.ring.RingCounters;
import dev.ringmark.ring.RingFile;
import dev.ringmark.rundir.Drainer;
import dev.ringmark.rundir.InstanceDirectory;
import dev.ringmark.rundir.RecordingDirectory;
import dev.ringmark.rundir.RecordingInfo;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** One run of {@code recover}. A failure with one recording or trace does not stop the others. */
public final class Recoverer {
    /** A living service publishes its heartbeat several times meanwhile. */
    private static final long HEARTBEAT_WAIT_NS = 6 * RingFile.TICK_NS;

    /** Told of each thing as it happens. */
    public interface Listener {
        void recovered(Summary trace);

        void repaired(Path trace);

        /** Something failed, or was left alone. */
        void note(String message);
    }

    private final RunDirectory configured;
    private final @Nullable Path output;
    private final Listener listener;
    private int done;
    private boolean failed;
    private boolean damaged;

    /** With no output, traces are finished in place. */
    public Recoverer(RunDirectory configured, @Nullable Path output, Listener listener) {
        this.configured = configured;
        this.output = output == null ? null : output.toAbsolutePath().normalize();
        this.listener = listener;
    }

    /** The traces that were recovered or repaired. */
    public int done() {
        return done;
    }

    /** Whether something that needs recovering is left. */
    public boolean hasFailed() {
        return failed;
    }

    /** Whether a recovered trace lacks what damaged rings held. */
    public boolean metDamage() {
        return damaged;
    }

    /** Throws if the directory is not a run directory, or a part or a copy of one. */
    public void recoverRings(Path directory) throws IOException {
        RingSource source = RingSource.at(directory);
        for (RecordingDirectory recording : source.recordings()) {
            try {
                recover(recording, source);
            } catch (IOException | RuntimeException | InternalError e) {
                if (recording.exists()) {
                    fail("cannot recover " + recording.path() + ", which stays: " + PrivateFiles.describe(e));
                }
            }
        }
        if (source.run() != null && Files.isWritable(source.run().path())) {
            source.run().sweep();
        }
    }

    /** Repairs the traces at any depth below the directory, or the one that it is a chunk of. */
    public void repairTraces(Path directory) {
        Path absolute = directory.toAbsolutePath().normalize();
        try {
            repairBelow(
                    Files.exists(absolute.resolve(TraceMetadata.FILE_NAME))
                            ? absolute.toRealPath().resolveSibling("")
                            : absolute.toRealPath());
        } catch (IOException e) {
            fail("cannot repair " + directory + ": " + PrivateFiles.describe(e));
        }
    }

    private void repairBelow(Path directory) {
        try {
            if (Recovery.repairTrace(directory)) {
                done++;
                listener.repaired(directory);
                return;
            }
            for (Path entry : PrivateFiles.list(directory)) {
                if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
                    repairBelow(entry);
                }
            }
        } catch (IOException e) {
            fail("cannot repair " + directory + ": " + PrivateFiles.describe(e));
        }
    }

    private void recover(RecordingDirectory recording, RingSource source) throws IOException {
        RecordingInfo info = recording.info();
        String who = info.origin().service() + "[" + info.origin().pid() + "]";
        if (isWrittenTo(recording)) {
            listener.note(who + " is running, so its rings for " + info.name() + " stay");
            return;
        }
        String finisher = finisherOf(recording, info, source.run());
        if (finisher != null) {
            listener.note(finisher + " will finish the trace of " + who + " in " + info.output());
            return;
        }
        boolean owned = source.owns(recording)
                && (output == null || !output.startsWith(recording.instance().path()));
        if (output == null) {
            checkIsOnlyCopy(recording, info);
        }
        RingRecovery recovery = new RingRecovery(recording, info, output, listener);
        Summary trace = owned ? recovery.consume() : recovery.leaveUntouched();
        if (trace != null) {
            done++;
            damaged |= !trace.intact();
            listener.recovered(trace);
        }
    }

    /** Without the lock file, as in a copy, only the heartbeat shows whether the service is alive. */
    private static boolean isWrittenTo(RecordingDirectory recording) throws IOException {
        InstanceDirectory instance = recording.instance();
        RingCounters before = recording.counters();
        if (before.closed() || instance.isDead()) {
            return false;
        } else if (instance.isAlive()) {
            return true;
        }
        BackgroundThreads.pause(HEARTBEAT_WAIT_NS);
        return recording.counters().timeNs() != before.timeNs();
    }

    /**
     * Names who else will finish the trace, or returns null. An explicit output overrides a daemon that has not claimed
     * the rings, since it may be unable to.
     */
    private @Nullable String finisherOf(RecordingDirectory recording, RecordingInfo info, @Nullable RunDirectory run)
            throws IOException {
        boolean claimed = recording.isClaimed();
        if (run != null && info.drainer() == Drainer.DAEMON && run.hasDaemon() && (claimed || output == null)) {
            return "the running daemon";
        } else if (run != null
                && info.drainer() == Drainer.COMMAND
                && run.requests().hasOwner(recording.id())) {
            return "the running 'ringmark " + info.name() + "'";
        } else if (info.drainer() == Drainer.SERVICE && recording.instance().isAlive()) {
            return "the service itself";
        }
        return claimed ? "another process" : null;
    }

    /** Two sets of rings must not add to one trace, and the copy may be the older. */
    private void checkIsOnlyCopy(RecordingDirectory recording, RecordingInfo info) throws IOException {
        for (InstanceDirectory instance : configured.instances()) {
            if (instance.id().equals(info.origin().instance())
                    && !Files.isSameFile(instance.path(), recording.instance().path())) {
                throw new IOException("it is a copy from " + instance.path()
                        + ", which is still there; recover that, or name another directory with -o");
            }
        }
    }

    private void fail(String message) {
        failed = true;
        listener.note(message);
    }
}

package dev.ringmark.consumer;

import dev.ringmark.consumer.output.Retention;
import dev.ringmark.os.FileLocks;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.rundir.RecordingFiles;
import dev.ringmark.rundir.RecordingInfo;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The recordings that one process consumes, with the threads that drain them, serve their triggers and apply retention.
 * A service, a command and the daemon all use it. While it has no recordings, it has no threads.
 */
public final class Consumers {
    private static final long MAINTENANCE_PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(20);
    private static final long SLOW_MAINTENANCE_NS = TimeUnit.MILLISECONDS.toNanos(250);
    private static final long RETENTION_PERIOD_NS = TimeUnit.SECONDS.toNanos(2);

    /** While nothing is written, only the age limit can be exceeded. */
    private static final long IDLE_RETENTION_PERIOD_NS = TimeUnit.SECONDS.toNanos(60);

    /** A process that only tests the consumer lock holds it briefly. */
    private static final long CLAIM_WAIT_NS = TimeUnit.MILLISECONDS.toNanos(20);

    private final Consumer<String> problems;
    private final Consumer<Summary> triggered;
    private final long quietPauseNs;
    private final List<Attached> attached = new CopyOnWriteArrayList<>();
    private @Nullable DrainThreads drainThreads;
    private volatile @Nullable Thread maintenanceThread;

    /** Both listeners are called on any thread; {@code triggered} with each snapshot that a trigger caused. */
    public Consumers(Consumer<String> problems, Consumer<Summary> triggered) {
        this(problems, triggered, DrainThreads.IDLE_PAUSE_NS);
    }

    /** For a long-running process: after a few quiet seconds, the rings are polled every {@code quietPauseNs}. */
    public Consumers(Consumer<String> problems, Consumer<Summary> triggered, long quietPauseNs) {
        this.quietPauseNs = quietPauseNs;
        this.problems = problems;
        this.triggered = triggered;
    }

    /** One recording that this process has claimed. */
    public final class Attached {
        private final RecordingFiles files;
        private final Path output;
        private final FileLocks.Held claim;
        private final RingConsumer consumer;
        private final @Nullable Retention retention;

        /** Only the maintenance thread uses these two fields. */
        private long retainedCommits = -1;

        private long retainedNs;

        private Attached(RecordingFiles files, Path output, FileLocks.Held claim) throws IOException {
            this.files = files;
            this.output = output;
            this.claim = claim;
            retention = retentionFor(files, output);
            consumer = files.info().overwrites()
                    ? new FlightRecorder(files, output, retention, problems)
                    : TraceWriter.open(files, output, retention, problems);
        }

        private boolean needsRetention(long nowNs) {
            long commits = isBroken() ? retainedCommits : files.rings().commitCount();
            long periodNs = Math.min(
                    IDLE_RETENTION_PERIOD_NS, files.info().options().storage().maxAgeNs() / 8);
            boolean needed = commits != retainedCommits || nowNs - retainedNs >= periodNs;
            retainedCommits = commits;
            retainedNs = needed ? nowNs : retainedNs;
            return needed;
        }

        public RecordingFiles files() {
            return files;
        }

        /** The directory of its chunks or snapshots. */
        public Path directory() {
            return consumer.directory();
        }

        /** Whether the ring file was found damaged, which has been reported. Then only call {@link #suspend}. */
        public boolean isBroken() {
            return consumer.isBroken();
        }

        /** Null unless it overwrites. */
        public @Nullable FlightRecorder flightRecorder() {
            return consumer instanceof FlightRecorder recorder ? recorder : null;
        }

        /** Saves what is left and removes the rings, once they are closed or their service is dead. */
        public Summary finish() {
            try {
                return consumer.finish();
            } finally {
                detach(this);
            }
        }

        /** Writes the packets that are committed, and leaves the rest for the next consumer. See {@link FlushWait}. */
        public void suspend() {
            try {
                consumer.suspend();
            } finally {
                detach(this);
            }
        }
    }

    /** Starts the drain threads before a launched program can saturate the cores. {@link #retireIfIdle} ends them. */
    public synchronized void prepare() {
        if (drainThreads == null) {
            drainThreads = DrainThreads.start(problems, quietPauseNs);
        }
    }

    /**
     * Starts or resumes the recording's trace under {@code output}. Returns null if another consumer has claimed it.
     */
    public @Nullable Attached attach(RecordingFiles files, Path output) throws IOException {
        FileLocks.Held claim = files.directory().claim(CLAIM_WAIT_NS);
        if (claim == null) {
            return null;
        }
        Attached one = null;
        try {
            files.checkIntact();
            one = new Attached(files, output, claim);
            start(one);
            return one;
        } catch (IOException | RuntimeException | Error e) {
            if (one != null) {
                one.suspend();
            }
            claim.close();
            throw e;
        }
    }

    /** Ends the threads, unless something is attached. */
    public synchronized void retireIfIdle() {
        if (attached.isEmpty()) {
            if (drainThreads != null) {
                drainThreads.close();
                drainThreads = null;
            }
            Thread retired = maintenanceThread;
            maintenanceThread = null;
            LockSupport.unpark(retired);
        }
    }

    private synchronized void start(Attached one) {
        if (one.consumer instanceof TraceWriter writer) {
            prepare();
            Objects.requireNonNull(drainThreads).add(writer);
        }
        if (maintenanceThread == null && (one.retention != null || one.consumer instanceof FlightRecorder)) {
            Thread thread = BackgroundThreads.createRestarting("ringmark-upkeep", this::maintain);
            maintenanceThread = thread;
            thread.start();
        }
        attached.add(one);
        LockSupport.unpark(maintenanceThread);
    }

    private synchronized void detach(Attached one) {
        attached.remove(one);
        if (drainThreads != null && one.consumer instanceof TraceWriter writer) {
            drainThreads.remove(writer);
        }
        try {
            one.claim.close();
        } catch (IOException e) {
            problems.accept("cannot let go of " + one.files.path() + ": " + PrivateFiles.describe(e));
        }
    }

    /** Shared by the recordings of one request, so that fifty services do not each list the same directory. */
    private @Nullable Retention retentionFor(RecordingFiles files, Path output) {
        RecordingInfo info = files.info();
        for (Attached other : attached) {
            if (other.output.equals(output)
                    && other.files.directory().id().equals(files.directory().id())) {
                return other.retention;
            }
        }
        return Retention.of(output, info.family(), info.options().storage(), problems);
    }

    private void maintain() {
        long retainedNs = System.nanoTime() - RETENTION_PERIOD_NS;
        long checkedNs = retainedNs;
        while (Thread.currentThread().equals(maintenanceThread)) {
            try {
                long nowNs = System.nanoTime();
                boolean check = nowNs - checkedNs >= SLOW_MAINTENANCE_NS;
                checkedNs = check ? nowNs : checkedNs;
                long pauseNs = maintainFlightRecorders(check);
                if (nowNs - retainedNs >= RETENTION_PERIOD_NS) {
                    retainedNs = nowNs;
                    applyRetention();
                }
                BackgroundThreads.pause(pauseNs);
            } catch (RuntimeException | VirtualMachineError e) {
                problems.accept("tending the traces failed: " + PrivateFiles.describe(e));
                BackgroundThreads.pause(RETENTION_PERIOD_NS);
            }
        }
    }

    /** Returns how long to pause before the next call. */
    private long maintainFlightRecorders(boolean check) {
        long pauseNs = SLOW_MAINTENANCE_NS;
        for (Attached one : attached) {
            if (one.consumer instanceof FlightRecorder recorder) {
                if (check) {
                    recorder.maintain();
                }
                boolean triggers =
                        !one.files.info().options().events().triggers().isEmpty();
                // Even without triggers of its own, one in another instance of its process may ask for a snapshot.
                Summary snapshot = triggers || check || recorder.isServingTrigger() ? recorder.serveTrigger() : null;
                if (snapshot != null) {
                    triggered.accept(snapshot);
                }
                if (recorder.isServingTrigger()) {
                    pauseNs = PendingSnapshot.POLL_NS;
                } else if (triggers) {
                    pauseNs = Math.min(pauseNs, MAINTENANCE_PAUSE_NS);
                }
            }
        }
        return pauseNs;
    }

    private void applyRetention() {
        Set<Retention> applied = new HashSet<>();
        long nowNs = System.nanoTime();
        for (Attached one : attached) {
            if (one.retention != null && one.needsRetention(nowNs) && applied.add(one.retention)) {
                one.retention.apply();
            }
        }
    }
}

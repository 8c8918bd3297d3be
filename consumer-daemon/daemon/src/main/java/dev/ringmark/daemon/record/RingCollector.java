package dev.ringmark.daemon.record;

import dev.ringmark.consumer.Consumers;
import dev.ringmark.consumer.Summary;
import dev.ringmark.daemon.kernel.KernelReaders;
import dev.ringmark.os.DirectoryWatch;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.rundir.InstanceDirectory;
import dev.ringmark.rundir.Liveness;
import dev.ringmark.rundir.RecordingDirectory;
import dev.ringmark.rundir.RecordingFiles;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds the rings that this process should consume, and finishes their traces when they end. Not thread-safe. */
public final class RingCollector {
    private static final long RETRY_NS = TimeUnit.SECONDS.toNanos(2);

    /** Says which rings are wanted. */
    public interface Outputs {
        /** Where the recording's trace belongs, or null to leave it alone. */
        @Nullable
        Path outputFor(RecordingDirectory recording) throws IOException;
    }

    /** Runs the steps that write to an output: at once, or later on another thread. */
    public interface Workers {
        /** Steps with equal keys run one after the other. */
        void run(Object key, Runnable step);
    }

    private record Collected(Consumers.Attached consumer, Liveness liveness) {}

    private final RunDirectory run;
    private final Consumers consumers;
    private final Outputs outputs;
    private final Consumer<String> problems;
    private final Consumer<Summary> finished;
    private final Workers workers;
    private final DirectoryWatch watch;
    private final KernelReaders kernel;
    private final Map<RecordingDirectory, Collected> collected = Collections.synchronizedMap(new LinkedHashMap<>());

    /** The recordings that a worker is attaching or detaching. */
    private final Set<RecordingDirectory> inProgress = ConcurrentHashMap.newKeySet();

    /** When to retry the recordings that failed. Each failure has been reported. */
    private final Map<RecordingDirectory, Long> retries = new ConcurrentHashMap<>();

    private volatile boolean failed;
    private boolean unreadable;

    RingCollector(
            RunDirectory run,
            Consumers consumers,
            Outputs outputs,
            Consumer<String> problems,
            Consumer<Summary> finished) {
        this(run, consumers, outputs, problems, finished, (key, step) -> step.run());
    }

    /** Both listeners are called on the workers' threads too. */
    public RingCollector(
            RunDirectory run,
            Consumers consumers,
            Outputs outputs,
            Consumer<String> problems,
            Consumer<Summary> finished,
            Workers workers) {
        this.workers = workers;
        this.run = run;
        this.consumers = consumers;
        this.outputs = outputs;
        this.problems = problems;
        this.finished = finished;
        watch = run.watchInstances();
        kernel = new KernelReaders(problems, this::fail);
    }

    /** Whether some rings could not be attached, turned out to be truncated, or lack the kernel's events. */
    boolean hasFailed() {
        return failed;
    }

    List<Consumers.Attached> attached() {
        return List.copyOf(collected.values()).stream().map(Collected::consumer).toList();
    }

    /** How many recordings are attached, or still held by a worker. */
    public int unfinished() {
        // A worker adds rings to collected before it removes them from inProgress, so this order misses none.
        return inProgress.size() + collected.size();
    }

    /**
     * Attaches new rings if the run directory has changed, and returns whether it scanned. Otherwise it costs one
     * {@code stat}.
     */
    public boolean attachIfChanged() {
        boolean due = watch.isDue();
        if (due) {
            takeUp();
        }
        return due;
    }

    public void takeUp() {
        try {
            Set<RecordingDirectory> present = new HashSet<>();
            for (InstanceDirectory instance : run.instances()) {
                present.addAll(instance.recordings());
            }
            retries.keySet().retainAll(present);
            for (RecordingDirectory recording : present) {
                Long retryNs = retries.get(recording);
                if (!inProgress.contains(recording)
                        && !collected.containsKey(recording)
                        && (retryNs == null || System.nanoTime() - retryNs >= 0)) {
                    takeUp(recording);
                }
            }
            unreadable = false;
        } catch (IOException e) {
            if (!unreadable) {
                fail("cannot read " + run.path() + ": " + PrivateFiles.describe(e));
            }
            unreadable = true;
        }
    }

    /** Finishes the traces of services that have stopped recording or died. It costs a few system calls for each. */
    public void finishEnded() {
        for (Map.Entry<RecordingDirectory, Collected> entry : List.copyOf(collected.entrySet())) {
            Consumers.Attached consumer = entry.getValue().consumer();
            if (inProgress.contains(entry.getKey())) {
                continue;
            }
            try {
                consumer.files().checkIntact();
                if (!entry.getValue().liveness().isAlive()
                        || consumer.files().rings().isClosed()) {
                    handOver(entry.getKey(), entry.getKey(), () -> finish(entry.getKey()));
                }
            } catch (IOException e) {
                if (!consumer.isBroken()) {
                    problems.accept(
                            PrivateFiles.describe(e) + ", so the trace in " + consumer.directory() + " ends here");
                }
                failed = true;
                retries.put(entry.getKey(), System.nanoTime() + RETRY_NS);
                handOver(entry.getKey(), entry.getKey(), () -> suspend(entry.getKey()));
            }
        }
    }

    /** Finishes all remaining traces, though their services may still be using the rings. */
    void abandonAll() {
        for (Map.Entry<RecordingDirectory, Collected> entry : List.copyOf(collected.entrySet())) {
            RecordingFiles files = entry.getValue().consumer().files();
            problems.accept(
                    "process " + files.info().origin().pid() + " did not stop recording in time; its trace ends here");
            files.rings().abandon();
            finish(entry.getKey());
        }
    }

    /** Leaves the attached rings for the next consumer, each after a last step. */
    public void suspendAll(Consumer<Consumers.Attached> lastStep) {
        for (Map.Entry<RecordingDirectory, Collected> entry : List.copyOf(collected.entrySet())) {
            handOver(entry.getKey(), entry.getKey(), () -> {
                try {
                    if (collected.containsKey(entry.getKey())) {
                        lastStep.accept(entry.getValue().consumer());
                    }
                } finally {
                    suspend(entry.getKey());
                }
            });
        }
    }

    /** Does nothing if a worker has those rings already. */
    private void handOver(RecordingDirectory recording, Object key, Runnable step) {
        if (!inProgress.add(recording)) {
            return;
        }
        try {
            workers.run(key, () -> {
                try {
                    step.run();
                } finally {
                    inProgress.remove(recording);
                }
            });
        } catch (VirtualMachineError notHandedOver) {
            inProgress.remove(recording);
            throw notHandedOver;
        }
    }

    private void takeUp(RecordingDirectory recording) {
        try {
            Path output = outputs.outputFor(recording);
            if (output != null && !recording.isClaimed()) {
                // One at a time for each request, since its traces share their retention.
                handOver(recording, recording.id(), () -> attach(recording, output));
            }
        } catch (IOException | RuntimeException e) {
            retryLater(recording, e);
        }
    }

    private void attach(RecordingDirectory recording, Path output) {
        Liveness liveness = null;
        try {
            liveness = recording.instance().watch();
            Consumers.Attached consumer = consumers.attach(recording.open(), output);
            if (consumer != null) {
                collected.put(recording, new Collected(consumer, liveness));
                retries.remove(recording);
                liveness = null;
                kernel.start(consumer.files());
            }
        } catch (IOException | RuntimeException | InternalError e) {
            retryLater(recording, e);
        } finally {
            close(liveness);
        }
    }

    private void retryLater(RecordingDirectory recording, Throwable failure) {
        if (recording.exists() && retries.put(recording, System.nanoTime() + RETRY_NS) == null) {
            fail("cannot record a process, whose rings stay in " + recording.path() + ": "
                    + PrivateFiles.describe(failure));
        }
    }

    private void finish(RecordingDirectory recording) {
        Collected one = collected.remove(recording);
        if (one == null) {
            return;
        }
        try {
            kernel.stop(one.consumer().files());
            finished.accept(one.consumer().finish());
            if (recording.exists()) {
                retries.put(recording, System.nanoTime() + RETRY_NS);
            } else if (!one.liveness().isAlive()) {
                recording.instance().removeIfDrained();
            }
        } catch (IOException e) {
            problems.accept("cannot clean up " + recording.instance().path() + ": " + PrivateFiles.describe(e));
        } finally {
            close(one.liveness());
        }
    }

    private void suspend(RecordingDirectory recording) {
        Collected one = collected.remove(recording);
        if (one != null) {
            try {
                kernel.stop(one.consumer().files());
                one.consumer().suspend();
            } finally {
                close(one.liveness());
            }
        }
    }

    private void close(@Nullable Liveness liveness) {
        try {
            if (liveness != null) {
                liveness.close();
            }
        } catch (IOException e) {
            problems.accept("cannot close a lock file: " + PrivateFiles.describe(e));
        }
    }

    private void fail(String message) {
        failed = true;
        problems.accept(message);
    }
}

package dev.ringmark.daemon.kernel;

import dev.ringmark.consumer.BackgroundThreads;
import dev.ringmark.options.KernelSource;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.ring.KernelReading;
import dev.ringmark.ring.RingFile;
import dev.ringmark.ring.ThreadLog;
import dev.ringmark.rundir.RecordingFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The thread that reads the kernel's events for one recording of one process. The process may have several instances,
 * such as the agent and its own Ringmark. Threads announce themselves to any, and the events go to the first alone.
 */
final class ProcessReader {
    private static final long FLUSH_PERIOD_NS = TimeUnit.SECONDS.toNanos(1);

    /** How long the last events may wait for room in the ring. */
    private static final long FINISH_WAIT_NS = TimeUnit.SECONDS.toNanos(2);

    private static final long FINISH_POLL_NS = TimeUnit.MILLISECONDS.toNanos(5);

    /** Fair, so that an overloaded reader cannot keep a recording from ending. */
    private final ReentrantLock lock = new ReentrantLock(true);

    private final ThreadTable threads;
    private final EventSource source;
    private final long namespaceOffsetNs;
    private final Consumer<String> failures;
    private final List<Instance> instances = new ArrayList<>();
    private @Nullable KernelEventWriter out;
    private long flushedNs = KernelClock.nowNs();
    private volatile boolean closed;

    private static final class Instance {
        final RecordingFiles files;
        final RingFile rings;
        final ThreadLog log;
        long flushRequest;
        long rotationRequest;

        Instance(RecordingFiles files) {
            this.files = files;
            rings = files.rings();
            log = new ThreadLog(rings);
        }

        /** Whether a snapshot or a new chunk has been asked for since the last call. */
        boolean takeRequests() {
            long before = flushRequest + rotationRequest;
            flushRequest = rings.kernelFlushes().latest();
            rotationRequest = rings.rotations().latest();
            return flushRequest + rotationRequest != before;
        }

        boolean isIntact() {
            try {
                files.checkIntact();
                return true;
            } catch (IOException reportedByItsConsumer) {
                return false;
            }
        }
    }

    /** @param failures told why it has stopped early, on its own thread */
    ProcessReader(TargetProcess process, KernelSource kind, Consumer<String> warnings, Consumer<String> failures)
            throws IOException {
        this.failures = failures;
        threads = new ThreadTable(process);
        namespaceOffsetNs = process.clockOffsetNs();
        source = kind == KernelSource.SCHED
                ? new SwitchSource(process, threads, warnings)
                : new RunQueueSource(process, threads);
    }

    /** Returns false if it has stopped. */
    boolean add(RecordingFiles files) {
        lock.lock();
        try {
            if (closed) {
                return false;
            }
            instances.add(new Instance(files));
            files.rings().publishKernelReading(KernelReading.READING);
            if (instances.size() == 1) {
                BackgroundThreads.create("ringmark-kernel", this::run).start();
            }
            return true;
        } finally {
            lock.unlock();
        }
    }

    /** Writes the events up to now. Afterwards it never touches those rings, and without any rings it stops. */
    void remove(RecordingFiles files) {
        lock.lock();
        try {
            guarded(() -> leave(files));
        } finally {
            lock.unlock();
        }
    }

    private void leave(RecordingFiles files) throws IOException {
        dropDamaged();
        for (Instance leaving : List.copyOf(instances)) {
            if (leaving.files.equals(files)) {
                long untilNs = awaitRecordsUpToNow();
                read(untilNs, true);
                while (source.isBehind() && KernelClock.nowNs() - untilNs < FINISH_WAIT_NS) {
                    BackgroundThreads.pause(FINISH_POLL_NS);
                    read(untilNs, true);
                }
                if (instances.size() == 1) {
                    source.finish(writer(), untilNs);
                }
                writer().ring.commit();
                leaving.rings.publishKernelReading(KernelReading.ENDED);
                drop(leaving);
            }
        }
    }

    private void run() {
        long[] pauseNs = {0};
        while (!closed) {
            lock.lock();
            try {
                guarded(() -> pauseNs[0] = step());
            } finally {
                lock.unlock();
            }
            BackgroundThreads.pause(pauseNs[0]);
        }
    }

    /** Returns how long to pause. */
    private long step() throws IOException {
        dropDamaged();
        if (closed) {
            return 0;
        }
        boolean isAsked = false;
        for (Instance instance : instances) {
            isAsked |= instance.takeRequests();
        }
        long untilNs = isAsked ? awaitRecordsUpToNow() : KernelClock.nowNs() - source.delayNs();
        long pauseNs = read(untilNs, isAsked || untilNs - flushedNs >= FLUSH_PERIOD_NS);
        if (isAsked) {
            instances.forEach(instance -> instance.rings.kernelFlushes().serve(instance.flushRequest));
        }
        return pauseNs;
    }

    private long read(long untilNs, boolean flushes) throws IOException {
        List<ThreadLog.Entry> announced = new ArrayList<>();
        for (Instance instance : instances) {
            long offsetNs = namespaceOffsetNs + instance.rings.suspendedNs();
            instance.log.readNew(entry -> announced.add(new ThreadLog.Entry(
                    entry.timeNs() - offsetNs, entry.cpu(), entry.javaId(), entry.kernelId(), entry.name())));
        }
        threads.learn(announced);
        KernelEventWriter writer = writer();
        writer.followClock();
        long pauseNs = source.read(writer, untilNs, flushes);
        if (flushes) {
            flushedNs = untilNs;
            writer.ring.flush();
            threads.sweep();
        }
        return pauseNs;
    }

    private long awaitRecordsUpToNow() {
        long nowNs = KernelClock.nowNs();
        while (KernelClock.nowNs() - nowNs < source.delayNs()) {
            BackgroundThreads.pause(source.delayNs());
        }
        return nowNs;
    }

    private KernelEventWriter writer() {
        if (out == null) {
            out = new KernelEventWriter(instances.get(0).files, threads, namespaceOffsetNs);
        }
        return out;
    }

    private void dropDamaged() {
        for (Instance instance : List.copyOf(instances)) {
            if (!instance.isIntact()) {
                drop(instance);
            }
        }
    }

    private void drop(Instance instance) {
        out = instance.equals(instances.get(0)) ? null : out;
        instances.remove(instance);
        if (instances.isEmpty()) {
            closed = true;
            source.close();
        }
    }

    private interface Step {
        void run() throws IOException;
    }

    /** Stops for good after a failure. An {@link InternalError} is a SIGBUS from a ring file that was cut short. */
    private void guarded(Step step) {
        try {
            step.run();
        } catch (IOException | RuntimeException | VirtualMachineError e) {
            failures.accept(PrivateFiles.describe(e));
            for (Instance instance : List.copyOf(instances)) {
                drop(instance);
                if (instance.isIntact()) {
                    instance.rings.publishKernelReading(KernelReading.ENDED);
                }
            }
        }
    }
}

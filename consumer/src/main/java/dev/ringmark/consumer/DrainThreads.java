package dev.ringmark.consumer;

import dev.ringmark.rundir.PrivateFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * The threads that keep trace writers draining. One is enough for a quiet service. Under load more join in, because the
 * scheduler shares the cores by thread: among hundreds of busy writers, one thread gets too little to keep up.
 */
public final class DrainThreads implements AutoCloseable {
    private static final int MAX_THREADS = 8;

    /** A pass that finds this many packets has fallen behind by more than a ring. */
    private static final int BACKLOG_PACKETS = 16;

    /** Less than one writer at full speed takes to fill a large ring. */
    private static final long BUSY_PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(1);

    /** A burst at full speed fills a tenth of the default rings in this time. */
    private static final long IDLE_PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(10);

    private static final long HELPER_STAY_NS = TimeUnit.SECONDS.toNanos(2);

    private final List<TraceWriter> writers = new CopyOnWriteArrayList<>();
    private final Consumer<String> problems;
    private final List<Thread> threads = new ArrayList<>();
    private volatile long lastBacklogNs;
    private volatile boolean closed;
    private volatile boolean failureReported;

    public DrainThreads(Consumer<String> problems) {
        this.problems = problems;
    }

    public synchronized void add(TraceWriter writer) {
        if (threads.isEmpty()) {
            start(true);
        }
        writers.add(writer);
    }

    /** Takes the writer from the threads and finishes its trace on this one. */
    public Summary finish(TraceWriter writer) {
        writers.remove(writer);
        return writer.finish();
    }

    /** Ends the threads without waiting for them. They hold nothing once their writers are finished. */
    @Override
    public synchronized void close() {
        closed = true;
        for (Thread thread : threads) {
            LockSupport.unpark(thread);
        }
    }

    private void start(boolean first) {
        Thread thread = BackgroundThreads.create("ringmark-drain", () -> run(first));
        thread.start();
        threads.add(thread);
    }

    private void run(boolean first) {
        long pauseNs = BUSY_PAUSE_NS;
        while (!closed && (first || System.nanoTime() - lastBacklogNs < HELPER_STAY_NS)) {
            // An interrupt would end every pause at once and close the next file written.
            Thread.interrupted();
            int packets = drainAll();
            if (packets < BACKLOG_PACKETS) {
                pauseNs = first && packets > 0 ? BUSY_PAUSE_NS : Math.min(2 * pauseNs, IDLE_PAUSE_NS);
                LockSupport.parkNanos(pauseNs);
            }
        }
    }

    private int drainAll() {
        int packets = 0;
        for (TraceWriter writer : writers) {
            try {
                int written = writer.drain();
                if (written >= BACKLOG_PACKETS) {
                    callHelpers();
                }
                packets += written;
            } catch (RuntimeException | VirtualMachineError e) {
                // Such as the service running out of heap, which may pass.
                if (!failureReported) {
                    failureReported = true;
                    problems.accept("draining to " + writer.directory() + " failed: " + PrivateFiles.describe(e));
                }
            }
        }
        return packets;
    }

    private synchronized void callHelpers() {
        lastBacklogNs = System.nanoTime();
        threads.removeIf(thread -> !thread.isAlive());
        while (!closed && threads.size() < MAX_THREADS) {
            start(false);
        }
    }
}

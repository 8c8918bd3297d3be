package dev.ringmark.consumer;

import dev.ringmark.rundir.PrivateFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * The threads that keep trace writers draining. One does the work, and the others step in only when it falls behind.
 * The scheduler shares the cores by thread, so among hundreds of busy writers one thread gets too little to keep up.
 * All start at once, because by then starting a thread takes as long as the rings last.
 */
public final class DrainThreads implements AutoCloseable {
    /** With 7, two million events a second from 256 threads on two cores lost up to a fifth. */
    private static final int HELPERS = 31;

    /** Less than one writer at full speed takes to fill a large ring. */
    private static final long BUSY_PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(1);

    /** A burst at full speed fills a fifth of the default rings in this time. */
    private static final long IDLE_PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(10);

    /** When the first thread has not finished a pass for this long, it is starved or stuck in a write. */
    private static final long BEHIND_NS = 2 * IDLE_PAUSE_NS;

    private static final long HELPER_PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(100);

    /** After a pass that wrote this many packets, more are waiting. */
    private static final int BACKLOG_PACKETS = 16;

    private final List<TraceWriter> writers = new CopyOnWriteArrayList<>();
    private final List<Thread> threads = new ArrayList<>();
    private final Consumer<String> problems;
    private volatile long lastPassNs = System.nanoTime();
    private volatile boolean closed;
    private volatile boolean failureReported;

    private DrainThreads(Consumer<String> problems) {
        this.problems = problems;
    }

    public static DrainThreads start(Consumer<String> problems) {
        DrainThreads drain = new DrainThreads(problems);
        drain.threads.add(BackgroundThreads.create("ringmark-drain", drain::lead));
        for (int i = 1; i <= HELPERS; i++) {
            long firstPauseNs = HELPER_PAUSE_NS * i / HELPERS;
            drain.threads.add(BackgroundThreads.create("ringmark-drain-" + i, () -> drain.help(firstPauseNs)));
        }
        try {
            drain.threads.forEach(Thread::start);
        } catch (OutOfMemoryError noMoreThreads) {
            drain.close();
            throw noMoreThreads;
        }
        return drain;
    }

    public void add(TraceWriter writer) {
        writers.add(writer);
    }

    /** Takes the writer from the threads and finishes its trace on this one. */
    public Summary finish(TraceWriter writer) {
        writers.remove(writer);
        return writer.finish();
    }

    /** Ends the threads without waiting for them. They hold nothing once their writers are finished. */
    @Override
    public void close() {
        closed = true;
        threads.forEach(LockSupport::unpark);
    }

    private void lead() {
        long pauseNs = BUSY_PAUSE_NS;
        while (!closed) {
            int packets = drainAll();
            lastPassNs = System.nanoTime();
            if (packets < BACKLOG_PACKETS) {
                pauseNs = packets > 0 ? BUSY_PAUSE_NS : Math.min(2 * pauseNs, IDLE_PAUSE_NS);
                BackgroundThreads.pause(pauseNs);
            }
        }
    }

    private void help(long firstPauseNs) {
        BackgroundThreads.pause(firstPauseNs);
        while (!closed) {
            boolean behind = System.nanoTime() - lastPassNs > BEHIND_NS;
            if (!behind || drainAll() == 0) {
                BackgroundThreads.pause(behind ? IDLE_PAUSE_NS : HELPER_PAUSE_NS);
            }
        }
    }

    private int drainAll() {
        int packets = 0;
        for (TraceWriter writer : writers) {
            try {
                packets += writer.drain();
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
}

package dev.ringmark.consumer;

import dev.ringmark.os.PrivateFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * The threads that drain rings into trace writers. A lead thread does the work, and helpers join only when it falls
 * behind. The scheduler shares CPU time by thread, so among hundreds of busy writers one thread gets too little to keep
 * up. All start up front, because under such load the rings can fill in the time it takes to start a thread.
 */
final class DrainThreads implements AutoCloseable {
    /** With 7, two million events a second from 256 threads on two cores lost up to a fifth. */
    private static final int HELPERS = 31;

    /** Less than one writer at full speed takes to fill a large ring. */
    private static final long BUSY_PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(1);

    /** A burst at full speed fills a fifth of the default rings in this time. */
    static final long IDLE_PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(10);

    /** If the lead thread has not finished a pass for this many pauses, it is starved of CPU or stuck in a write. */
    private static final int BEHIND_PAUSES = 2;

    private static final long HELPER_PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(100);

    /** After this long with little to drain, the helpers sleep longer. The first to see a backlog wakes the rest. */
    private static final long QUIET_NS = TimeUnit.SECONDS.toNanos(5);

    /** How many of the lead thread's pauses a helper then sleeps for. */
    private static final int QUIET_PAUSES = 90;

    /** Leaves threads for the other recordings when one's disk hangs. */
    private static final int MAX_ON_ONE_WRITER = HELPERS - 3;

    /** With fewer packets in a pass, the pause is not shortened, since each wake-up takes a core from the service. */
    private static final int BUSY_PACKETS = 4;

    /** After a pass that wrote this many packets, more are waiting. */
    private static final int BACKLOG_PACKETS = 16;

    private final List<TraceWriter> writers = new CopyOnWriteArrayList<>();
    private final List<Thread> threads = new ArrayList<>();
    private final Consumer<String> problems;
    private final long quietPauseNs;
    private volatile long lastPassNs = System.nanoTime();
    private volatile long lastBusyNs = lastPassNs;
    private volatile boolean closed;
    private volatile boolean failureReported;

    private DrainThreads(Consumer<String> problems, long quietPauseNs) {
        this.quietPauseNs = quietPauseNs;
        this.problems = problems;
    }

    /** The lead thread pauses for up to {@code quietPauseNs} once it has been quiet for a while. */
    static DrainThreads start(Consumer<String> problems, long quietPauseNs) {
        DrainThreads drain = new DrainThreads(problems, quietPauseNs);
        drain.threads.add(BackgroundThreads.createRestarting("ringmark-drain", drain::lead));
        for (int i = 1; i <= HELPERS; i++) {
            long firstPauseNs = HELPER_PAUSE_NS * i / HELPERS;
            drain.threads.add(
                    BackgroundThreads.createRestarting("ringmark-drain-" + i, () -> drain.help(firstPauseNs)));
        }
        try {
            drain.threads.forEach(Thread::start);
        } catch (OutOfMemoryError noMoreThreads) {
            drain.close();
            throw noMoreThreads;
        }
        return drain;
    }

    void add(TraceWriter writer) {
        writers.add(writer);
        lastBusyNs = System.nanoTime();
    }

    void remove(TraceWriter writer) {
        writers.remove(writer);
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
            try {
                int packets = drainAll();
                lastPassNs = System.nanoTime();
                if (packets >= BACKLOG_PACKETS / 2) {
                    lastBusyNs = lastPassNs;
                }
                if (packets < BACKLOG_PACKETS) {
                    long longestNs = lastPassNs - lastBusyNs > QUIET_NS ? quietPauseNs : IDLE_PAUSE_NS;
                    pauseNs = packets >= BUSY_PACKETS ? BUSY_PAUSE_NS : Math.min(2 * pauseNs, longestNs);
                    BackgroundThreads.pause(pauseNs);
                }
            } catch (InternalError lateFault) {
                // See drainAll. JDK 17 throws it asynchronously, some time after the faulting access.
            }
        }
    }

    private void help(long firstPauseNs) {
        BackgroundThreads.pause(firstPauseNs);
        while (!closed) {
            try {
                long nowNs = System.nanoTime();
                boolean quiet = nowNs - lastBusyNs > QUIET_NS;
                boolean behind = nowNs - lastPassNs > BEHIND_PAUSES * (quiet ? quietPauseNs : IDLE_PAUSE_NS);
                if (behind && quiet) {
                    lastBusyNs = nowNs;
                    threads.forEach(LockSupport::unpark);
                }
                if (!behind || drainAll() == 0) {
                    BackgroundThreads.pause(
                            behind
                                    ? IDLE_PAUSE_NS
                                    : quiet
                                            ? QUIET_PAUSES * quietPauseNs
                                                    + firstPauseNs * (quietPauseNs / IDLE_PAUSE_NS)
                                            : HELPER_PAUSE_NS);
                }
            } catch (InternalError lateFault) {
                // As above.
            }
        }
    }

    private int drainAll() {
        int packets = 0;
        for (TraceWriter writer : writers) {
            try {
                if (writers.size() == 1 || writer.threadsDraining() < MAX_ON_ONE_WRITER) {
                    packets += writer.drain();
                }
            } catch (InternalError fault) {
                // A SIGBUS from a truncated ring file. The trace writer detects and reports the truncation.
            } catch (RuntimeException | VirtualMachineError e) {
                // Such as an OutOfMemoryError in the service, which may be temporary.
                if (!failureReported) {
                    failureReported = true;
                    problems.accept("draining to " + writer.directory() + " failed: " + PrivateFiles.describe(e));
                }
            }
        }
        return packets;
    }
}

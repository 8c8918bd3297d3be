package dev.ringmark.recorder;

import dev.ringmark.consumer.BackgroundThreads;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A shutdown hook that does its work after the service's own hooks, whose events belong in the trace too.
 *
 * <p>The JVM offers no order: one thread starts all hooks and then joins them in the same sequence. So the hooks before
 * this one have ended when that thread arrives to join it, which shows because it blocks on this thread's monitor. The
 * hooks after this one are the threads that were created before it started and came alive only afterwards.
 */
final class LastShutdownHook extends Thread {
    private static final String NAME = "ringmark-exit";

    /** Ends the wait if a hook never ends, or if a JVM runs its hooks in another way. */
    private static final long MAX_WAIT_NS = TimeUnit.SECONDS.toNanos(60);

    private static final long POLL_NS = TimeUnit.MILLISECONDS.toNanos(1);

    /** The exiting thread also blocks for an instant on the monitor of each hook that is ending. */
    private static final int POLLS_BLOCKED = 3;

    private final Runnable work;
    private volatile @Nullable Start start;
    private volatile boolean holdingMonitor;

    private record Start(Thread exitingThread, Set<Thread> aliveBefore, long firstNewThreadId) {}

    private LastShutdownHook(Runnable work) {
        super(null, null, NAME, 0, false);
        this.work = work;
        setContextClassLoader(null);
    }

    /** Returns null if the JVM is already shutting down. */
    static @Nullable LastShutdownHook register(Runnable work) {
        LastShutdownHook hook = new LastShutdownHook(work);
        try {
            Runtime.getRuntime().addShutdownHook(hook);
            return hook;
        } catch (IllegalStateException shuttingDown) {
            return null;
        }
    }

    void unregister() {
        try {
            Runtime.getRuntime().removeShutdownHook(this);
        } catch (IllegalStateException shuttingDown) {
            // It runs, and finds nothing to do.
        }
    }

    @Override
    @SuppressWarnings(
            "UnsynchronizedOverridesSynchronized") // It must not hold the monitor that it waits for run to take.
    public void start() {
        start = new Start(currentThread(), liveThreads(), new Thread(work, NAME).getId());
        super.start();
        while (!holdingMonitor && isAlive()) {
            LockSupport.parkNanos(POLL_NS / 10);
        }
    }

    @Override
    public synchronized void run() {
        holdingMonitor = true;
        Start started = start;
        if (started != null) {
            long deadlineNs = System.nanoTime() + MAX_WAIT_NS;
            awaitEarlierHooks(started.exitingThread(), deadlineNs);
            awaitLaterHooks(started, deadlineNs);
        }
        work.run();
    }

    private static void awaitEarlierHooks(Thread exitingThread, long deadlineNs) {
        for (int blocked = 0; blocked < POLLS_BLOCKED && pause(deadlineNs); ) {
            blocked = exitingThread.getState() == State.BLOCKED ? blocked + 1 : 0;
        }
    }

    private static void awaitLaterHooks(Start started, long deadlineNs) {
        for (Thread thread : liveThreads()) {
            // Not the hook of another copy of Ringmark, which is waiting for this one.
            boolean laterHook = thread.getId() < started.firstNewThreadId()
                    && !started.aliveBefore().contains(thread)
                    && !thread.getName().equals(NAME);
            boolean waiting = laterHook;
            while (waiting) {
                waiting = thread.isAlive() && pause(deadlineNs);
            }
        }
    }

    /** Returns false past the deadline. */
    private static boolean pause(long deadlineNs) {
        BackgroundThreads.pause(POLL_NS);
        return System.nanoTime() - deadlineNs < 0;
    }

    private static Set<Thread> liveThreads() {
        ThreadGroup root = currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread[] threads = new Thread[2 * root.activeCount() + 64];
        return new HashSet<>(Arrays.asList(threads).subList(0, root.enumerate(threads)));
    }
}

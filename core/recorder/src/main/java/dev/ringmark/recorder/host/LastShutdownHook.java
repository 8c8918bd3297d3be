package dev.ringmark.recorder.host;

import dev.ringmark.consumer.BackgroundThreads;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A shutdown hook that runs after the service's own hooks, whose events belong in the trace too.
 *
 * <p>The JVM does not order hooks: the exiting thread starts them all in arbitrary order, then joins them in the same
 * order. So this registers many candidates, and only the one that is started last really runs. Once the exiting thread
 * joins it, all earlier hooks have ended. A hook that is started later still, which is rare, shows as a thread that
 * was created before the candidate started but came alive after it. That is a heuristic, so such a thread gets only a
 * short wait.
 */
public final class LastShutdownHook {
    public static final String NAME = "ringmark-exit";
    private static final int CANDIDATES = 64;

    /** The JVM waits for these hooks anyway. The timeout is for a JVM that runs its hooks differently. */
    private static final long EARLIER_HOOKS_WAIT_NS = TimeUnit.SECONDS.toNanos(60);

    private static final long LATER_HOOKS_WAIT_NS = TimeUnit.SECONDS.toNanos(2);

    /** A thread pool starts a new thread within this time, so its threads are not mistaken for hooks. */
    private static final long OLD_THREAD_NS = TimeUnit.MILLISECONDS.toNanos(5);

    private static final long POLL_NS = TimeUnit.MILLISECONDS.toNanos(1);

    /** More than one, since the end of another hook may wake the exiting thread at the same moment. */
    private static final int WAKE_UPS = 3;

    private final BooleanSupplier mustBeLast;
    private final Runnable work;
    private final List<Thread> candidates = new ArrayList<>();
    private int started;

    // Written by the exiting thread before it starts the last candidate.
    private @Nullable Thread exitingThread;
    private Set<Thread> aliveBefore = Set.of();
    private long firstNewThreadId;

    private LastShutdownHook(BooleanSupplier mustBeLast, Runnable work) {
        this.mustBeLast = mustBeLast;
        this.work = work;
    }

    /**
     * Returns null if the JVM is already shutting down.
     *
     * @param mustBeLast asked at exit; if false, the work is done at once
     */
    public static @Nullable LastShutdownHook register(BooleanSupplier mustBeLast, Runnable work) {
        LastShutdownHook hook = new LastShutdownHook(mustBeLast, work);
        try {
            for (int i = 0; i < CANDIDATES; i++) {
                Thread candidate = BackgroundThreads.detached(() -> hook.new Candidate());
                Runtime.getRuntime().addShutdownHook(candidate);
                hook.candidates.add(candidate);
            }
            return hook;
        } catch (IllegalStateException shuttingDown) {
            return null;
        }
    }

    public void unregister() {
        try {
            for (Thread candidate : candidates) {
                Runtime.getRuntime().removeShutdownHook(candidate);
            }
        } catch (IllegalStateException shuttingDown) {
            // Too late to remove them, but they will find nothing to do.
        }
    }

    private final class Candidate extends Thread {
        Candidate() {
            super(BackgroundThreads.rootGroup(), null, NAME, 0, false);
        }

        @Override
        public synchronized void start() {
            try {
                if (++started == CANDIDATES) {
                    noteStart();
                    super.start();
                }
            } catch (RuntimeException | Error e) {
                // Throwing would keep the service's remaining hooks from starting.
                System.err.println("ringmark: cannot finish recording at exit: " + e);
            }
        }

        @Override
        public void run() {
            if (exitingThread != null && mustBeLast.getAsBoolean()) {
                awaitEarlierHooks(exitingThread);
                awaitLaterHooks();
            }
            work.run();
        }

        private void awaitEarlierHooks(Thread exiting) {
            long deadlineNs = System.nanoTime() + EARLIER_HOOKS_WAIT_NS;
            for (int wakeUps = 0; wakeUps < WAKE_UPS && pause(deadlineNs); ) {
                wakeUps += wakes(exiting) ? 1 : 0;
            }
        }

        /** A thread that joins this one waits on its monitor. Notified, it blocks until the monitor is free. */
        private synchronized boolean wakes(Thread exiting) {
            boolean wasWaiting = exiting.getState() == State.WAITING;
            notifyAll();
            return wasWaiting && exiting.getState() == State.BLOCKED;
        }
    }

    private void noteStart() {
        exitingThread = Thread.currentThread();
        firstNewThreadId = new Thread(work, NAME).getId();
        BackgroundThreads.pause(OLD_THREAD_NS);
        aliveBefore = liveThreads();
    }

    private void awaitLaterHooks() {
        long deadlineNs = System.nanoTime() + LATER_HOOKS_WAIT_NS;
        for (Thread thread : liveThreads()) {
            // Not the hook of another copy of Ringmark, which is waiting for this one.
            boolean waiting = thread.getId() < firstNewThreadId
                    && !aliveBefore.contains(thread)
                    && !thread.getName().equals(NAME);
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
        ThreadGroup root = BackgroundThreads.rootGroup();
        Thread[] threads = new Thread[2 * root.activeCount() + 64];
        return new HashSet<>(Arrays.asList(threads).subList(0, root.enumerate(threads)));
    }
}

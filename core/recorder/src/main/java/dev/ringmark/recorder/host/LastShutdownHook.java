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
 * was created before the exit, and came alive between the candidate's start and the first join.
 */
public final class LastShutdownHook {
    public static final String NAME = "ringmark-exit";
    private static final int CANDIDATES = 64;

    /** The JVM waits for hooks anyway. The timeout is for a JVM that runs them differently, or a mistaken thread. */
    private static final long HOOKS_WAIT_NS = TimeUnit.SECONDS.toNanos(60);

    /** Pools and earlier hooks start their threads within this time, so those are not mistaken for hooks. */
    private static final long QUIET_NS = TimeUnit.MILLISECONDS.toNanos(5);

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
                if (++started == 1) {
                    exitingThread = Thread.currentThread();
                    firstNewThreadId = new Thread(work, NAME).getId();
                } else if (started == CANDIDATES) {
                    aliveBefore = settledOldThreads();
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
                long deadlineNs = System.nanoTime() + HOOKS_WAIT_NS;
                Set<Thread> laterHooks = laterHooks(exitingThread, deadlineNs);
                awaitEarlierHooks(exitingThread, deadlineNs);
                laterHooks.forEach(hook -> await(() -> !hook.isAlive(), deadlineNs));
            }
            work.run();
        }

        private void awaitEarlierHooks(Thread exiting, long deadlineNs) {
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

    private Set<Thread> settledOldThreads() {
        Set<Thread> alive = oldThreads();
        do {
            BackgroundThreads.pause(QUIET_NS);
        } while (alive.addAll(oldThreads()));
        return alive;
    }

    private Set<Thread> laterHooks(Thread exiting, long deadlineNs) {
        await(() -> exiting.getState() == Thread.State.WAITING, deadlineNs);
        Set<Thread> hooks = oldThreads();
        // Ringmark's own threads are daemons, or the hook of another copy, which is waiting for this one.
        hooks.removeIf(
                thread -> aliveBefore.contains(thread) || thread.getName().startsWith("ringmark-"));
        return hooks;
    }

    private static void await(BooleanSupplier condition, long deadlineNs) {
        boolean hasTime = true;
        while (hasTime && !condition.getAsBoolean()) {
            hasTime = pause(deadlineNs);
        }
    }

    /** Returns false past the deadline. */
    private static boolean pause(long deadlineNs) {
        BackgroundThreads.pause(POLL_NS);
        return System.nanoTime() - deadlineNs < 0;
    }

    /** The live threads that were created before the exit. */
    private Set<Thread> oldThreads() {
        ThreadGroup root = BackgroundThreads.rootGroup();
        Thread[] threads = new Thread[2 * root.activeCount() + 64];
        Set<Thread> alive = new HashSet<>(Arrays.asList(threads).subList(0, root.enumerate(threads)));
        alive.removeIf(thread -> thread.getId() >= firstNewThreadId);
        return alive;
    }
}

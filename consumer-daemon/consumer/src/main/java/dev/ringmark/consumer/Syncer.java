package dev.ringmark.consumer;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Runs the steps that wait for a disk, in order, on a thread that exists only while there are any. */
final class Syncer {
    private final Queue<Runnable> steps = new ConcurrentLinkedQueue<>();
    private final Object running = new Object();
    private boolean hasThread;

    void add(Runnable step) {
        steps.add(step);
    }

    /** Call it with no lock held that writers need: on busy cores a thread is slow to start. */
    void start() {
        if (!steps.isEmpty() && claimThread()) {
            try {
                BackgroundThreads.createRestarting("ringmark-sync", this::work).start();
            } catch (OutOfMemoryError noThread) {
                releaseThread();
            }
        }
    }

    /** Runs what is left on this thread, and returns once all is done. */
    void finish() {
        synchronized (running) {
            // Removed only afterwards, so that a step which ran out of heap is repeated.
            for (Runnable step = steps.peek(); step != null; step = steps.peek()) {
                step.run();
                steps.remove();
            }
        }
    }

    private void work() {
        do {
            finish();
            releaseThread();
        } while (!steps.isEmpty() && claimThread());
    }

    private synchronized boolean claimThread() {
        boolean wasFree = !hasThread;
        hasThread = true;
        return wasFree;
    }

    private synchronized void releaseThread() {
        hasThread = false;
    }
}

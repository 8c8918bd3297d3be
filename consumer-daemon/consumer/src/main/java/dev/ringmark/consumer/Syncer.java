package dev.ringmark.consumer;

import dev.ringmark.consumer.output.CtfDirectory;
import dev.ringmark.consumer.output.TraceDirectory;
import dev.ringmark.ring.RingFile;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Runs {@code fsync} on finished chunks, in order, on a thread that exists only while there are any. */
final class Syncer {
    private final Queue<Runnable> steps = new ConcurrentLinkedQueue<>();
    private final Object running = new Object();
    private boolean hasThread;

    private final TraceDirectory trace;
    private final RingFile rings;
    private final FailureReporter problems;
    /** Whether an fsync has failed since the last requested rotation. Only the queued steps use it. */
    private boolean hasFailed;

    Syncer(TraceDirectory trace, RingFile rings, FailureReporter problems) {
        this.trace = trace;
        this.rings = rings;
        this.problems = problems;
    }

    void syncLater(CtfDirectory chunk) {
        steps.add(() -> hasFailed |= !syncNow(chunk));
    }

    /** Acknowledges or fails a rotation request, once the chunks before it are synced. */
    void acknowledgeLater(long rotation) {
        steps.add(() -> {
            if (hasFailed) {
                rings.publishFailedRotation(rotation);
            } else {
                rings.rotations().serve(rotation);
            }
            hasFailed = false;
        });
    }

    boolean syncNow(CtfDirectory chunk) {
        return problems.attempt(() -> {
            chunk.sync();
            trace.sync();
        });
    }

    /** Call it with no lock held that drain threads need: on saturated cores, starting a thread is slow. */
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

package dev.ringmark.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;

/**
 * Calls as a service makes them: each of a pool's threads writes a few events some microseconds apart, and then parks. So
 * a thread often wakes on a core where another wrote last.
 */
final class SpacedCalls {
    static final int THREADS = 16;
    static final int EVENTS_A_WAKING = 4;

    private static final long GAP_NS = 3000;
    private static final long PARK_NS = 200_000;
    private static final double KEPT_SHARE = 0.99;

    private final Subject subject;
    private final ExecutorService pool = Executors.newCachedThreadPool(work -> {
        Thread thread = Executors.defaultThreadFactory().newThread(work);
        thread.setDaemon(true);
        return thread;
    });

    SpacedCalls(Subject subject) {
        this.subject = subject;
    }

    /**
     * The mean of single calls less that of empty pairs of clock reads, each without its slowest 1%.
     *
     * @param calls a multiple of the threads times the events a waking
     * @param spinners other threads that keep the cores busy meanwhile
     */
    long picosACall(int calls, int spinners) {
        long[] timedNs = new long[calls];
        long[] emptyNs = new long[calls];
        List<CompletableFuture<?>> writers = new ArrayList<>();
        for (int thread = 0; thread < THREADS; thread++) {
            int first = thread * (calls / THREADS);
            writers.add(
                    CompletableFuture.runAsync(() -> write(first, first + calls / THREADS, timedNs, emptyNs), pool));
        }
        CompletableFuture<Void> all = CompletableFuture.allOf(writers.toArray(CompletableFuture<?>[]::new));
        for (int i = 0; i < spinners; i++) {
            pool.execute(() -> {
                while (!all.isDone()) {
                    spin();
                }
            });
        }
        all.join();
        return Math.round(1000 * Math.max(0, trimmedMean(timedNs) - trimmedMean(emptyNs)));
    }

    private void write(int first, int end, long[] timedNs, long[] emptyNs) {
        for (int i = first; i < end; i++) {
            spin();
            chunkOfOne(i, timedNs, emptyNs);
            if ((i + 1) % EVENTS_A_WAKING == 0) {
                LockSupport.parkNanos(PARK_NS);
            }
        }
    }

    /** Named so that {@link Team} forbids inlining it. */
    private void chunkOfOne(int index, long[] timedNs, long[] emptyNs) {
        long beforeNs = System.nanoTime();
        long startNs = System.nanoTime();
        subject.call(index, index & 1023);
        long endNs = System.nanoTime();
        emptyNs[index] = startNs - beforeNs;
        timedNs[index] = endNs - startNs;
    }

    private static void spin() {
        for (long startNs = System.nanoTime(); System.nanoTime() - startNs < GAP_NS; ) {
            Thread.onSpinWait();
        }
    }

    private static double trimmedMean(long[] times) {
        return Arrays.stream(times)
                .sorted()
                .limit((long) (times.length * KEPT_SHARE))
                .average()
                .orElseThrow();
    }
}

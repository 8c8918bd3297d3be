package dev.ringmark.bench;

import dev.ringmark.cpu.CounterClock;
import dev.ringmark.cpu.NativeCpu;
import dev.ringmark.cpu.NativeLibrary;
import dev.ringmark.format.ClockUse;
import dev.ringmark.format.WriterPath;
import dev.ringmark.os.Platform;
import dev.ringmark.ring.Clock;
import dev.ringmark.ring.SuspendAwareClock;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** How true the counter clock is. */
final class ClockFigures {
    private static final long DRIFT_SECONDS = Long.getLong("bench.drift.seconds", 600);

    /** Several of the clock's lines, so that each is read to its end. */
    private static final long BURST_NS = TimeUnit.MILLISECONDS.toNanos(3);

    private static final long PAUSE_MS = 300;
    private static final int HAND_OFFS = 10_000_000;

    private ClockFigures() {}

    /** Reads the clock between two {@code nanoTime}s, and notes how far it lies outside them. It is nearly idle. */
    static Figures drift() throws InterruptedException {
        CounterClock clock = startClock(true);
        long worstNs = 0;
        long readings = 0;
        long backwards = 0;
        long previousNs = 0;
        for (long startNs = System.nanoTime();
                System.nanoTime() - startNs < TimeUnit.SECONDS.toNanos(DRIFT_SECONDS); ) {
            long beforeNs = System.nanoTime();
            for (long endNs = beforeNs + BURST_NS; beforeNs < endNs; readings++) {
                long timeNs = clock.nowNs();
                long afterNs = System.nanoTime();
                worstNs = Math.max(worstNs, Math.max(beforeNs - timeNs, timeNs - afterNs));
                backwards += timeNs < previousNs ? 1 : 0;
                previousNs = timeNs;
                beforeNs = afterNs;
            }
            Thread.sleep(PAUSE_MS);
        }
        if (clock.hasJumped()) {
            throw new IllegalStateException("the counter jumped, so this measured the system clock");
        }
        Figures figures = new Figures();
        figures.add("drift seconds", (double) DRIFT_SECONDS);
        figures.add("drift readings", (double) readings);
        figures.add("drift worst ns", (double) worstNs);
        figures.add("drift backwards", (double) backwards);
        return figures;
    }

    /** Counts the effects that are stamped before their cause, when two threads hand a time back and forth. */
    static Figures order() {
        Figures figures = new Figures();
        for (int round = 0; round < WriterFigures.ROUNDS; round++) {
            figures.add("reversals DEFAULT", (double) reversals(startClock(true)));
            figures.add("reversals COUNTER", (double) reversals(startClock(false)));
        }
        return figures;
    }

    private static long reversals(Clock clock) {
        AtomicLong handed = new AtomicLong();
        CompletableFuture<Long> other =
                CompletableFuture.supplyAsync(() -> answer(clock, handed, 1), work -> new Thread(work).start());
        return answer(clock, handed, 0) + other.join();
    }

    /** The lowest bit of what is handed over says whose turn it is. The clock is read right after each look at it. */
    private static long answer(Clock clock, AtomicLong handed, int side) {
        long reversals = 0;
        for (int turns = 0; turns < HAND_OFFS / 2; ) {
            long seen = handed.get();
            long nowNs = clock.nowNs();
            if ((seen & 1) == side) {
                reversals += nowNs < seen >>> 1 ? 1 : 0;
                handed.set(clock.nowNs() << 1 | (1 - side));
                turns++;
            }
        }
        return reversals;
    }

    static CounterClock startClock(boolean ordered) {
        WriterPath path = NativeLibrary.load();
        if (path != WriterPath.NATIVE || !Platform.kernelUsesCounter()) {
            throw new IllegalStateException(
                    path == WriterPath.NATIVE ? ClockUse.NOT_THE_KERNELS.reason() : path.reason());
        }
        if (ordered && !NativeCpu.hasOrderedCounter()) {
            throw new IllegalStateException(ClockUse.NO_ORDERED_COUNTER.reason());
        }
        return CounterClock.of(ordered, new SuspendAwareClock());
    }
}

package dev.ringmark.bench;

import dev.ringmark.cpu.CounterClock;
import dev.ringmark.cpu.HandOffCheck;
import dev.ringmark.cpu.NativeLibrary;
import dev.ringmark.format.ClockUse;
import dev.ringmark.format.WriterPath;
import dev.ringmark.rundir.CounterVerdict;
import dev.ringmark.rundir.Platform;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** How true the counter clock is. */
final class ClockFigures {
    private static final long DRIFT_SECONDS = Long.getLong("bench.drift.seconds", 600);

    /** Several of the clock's lines, so that each is read to its end. */
    private static final long BURST_NS = TimeUnit.MILLISECONDS.toNanos(3);

    private static final long PAUSE_MS = 300;

    private ClockFigures() {}

    /** Reads the clock between two {@code nanoTime}s, and notes how far it lies outside them. It is nearly idle. */
    static Figures drift() throws InterruptedException {
        CounterClock clock = startClock();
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

    static Figures order() {
        Figures figures = new Figures();
        for (int round = 0; round < WriterFigures.ROUNDS; round++) {
            long startNs = System.nanoTime();
            figures.add("reversals", (double) check().reversals());
            figures.add("check seconds", (double) (System.nanoTime() - startNs) / 1e9);
        }
        return figures;
    }

    /** Default settings on a host where the check has been made, here without the pauses that a service gives it. */
    static Subject afterCheck(Path output) throws IOException {
        ClockUse verdict = check().verdict();
        new CounterVerdict(RunDirectory.openConfigured()).save(verdict);
        return Subjects.ringmark(output, Subjects.Shape.MARKER, "native", verdict.label());
    }

    private static HandOffCheck check() {
        HandOffCheck check = new HandOffCheck(startClock(), HandOffCheck.HAND_OFFS, HandOffCheck.PERIOD_NS);
        CompletableFuture<Void> other =
                CompletableFuture.runAsync(() -> check.play(1), work -> new Thread(work).start());
        check.play(0);
        other.join();
        if (check.verdict() == ClockUse.UNCHECKABLE) {
            throw new IllegalStateException(check.verdict().reason());
        }
        return check;
    }

    private static CounterClock startClock() {
        WriterPath path = NativeLibrary.load();
        if (path != WriterPath.NATIVE || !Platform.kernelUsesCounter()) {
            throw new IllegalStateException(
                    path == WriterPath.NATIVE ? ClockUse.NOT_THE_KERNELS.reason() : path.reason());
        }
        CounterClock clock = new CounterClock();
        clock.start();
        return clock;
    }
}

package dev.ringmark.cli.terminal;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleSupplier;

/** Shows on a terminal how far long work has come. It is silent anywhere else, and for work that ends soon. */
public final class Progress implements AutoCloseable {
    private static final long FIRST_AFTER_MS = 700;
    private static final long REDRAW_MS = 200;

    private final ProgressLine line;
    private final String label;
    private final DoubleSupplier fraction;
    private final long startNs = System.nanoTime();
    private final CountDownLatch closed = new CountDownLatch(1);

    private Progress(ProgressLine line, String label, DoubleSupplier fraction) {
        this.line = line;
        this.label = label;
        this.fraction = fraction;
    }

    /** Another thread polls the fraction, from 0 to 1, or NaN if it is not known. At 1 nothing is shown. */
    public static Progress start(Terminal terminal, String label, DoubleSupplier fraction) {
        Progress progress = new Progress(terminal.progressLine(), label, fraction);
        if (progress.line.claim(progress)) {
            Thread drawer = new Thread(progress::draw, "ringmark-progress");
            drawer.setDaemon(true);
            drawer.start();
        }
        return progress;
    }

    static String describe(String label, double fraction, long elapsedNs) {
        double seconds = elapsedNs / 1e9;
        if (Double.isNaN(fraction)) {
            return label + ": " + (long) seconds + " s";
        }
        String left = fraction < 0.02 ? "" : ", " + (long) Math.ceil(seconds * (1 - fraction) / fraction) + " s left";
        return fraction >= 1 ? "" : label + ": " + (int) (100 * fraction) + "%" + left;
    }

    @Override
    public void close() {
        closed.countDown();
        line.release(this);
    }

    private void draw() {
        try {
            for (long waitMs = FIRST_AFTER_MS; !closed.await(waitMs, TimeUnit.MILLISECONDS); waitMs = REDRAW_MS) {
                line.show(this, describe(label, fraction.getAsDouble(), System.nanoTime() - startNs));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}

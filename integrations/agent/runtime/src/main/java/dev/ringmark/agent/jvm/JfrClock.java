package dev.ringmark.agent.jvm;

import java.util.concurrent.TimeUnit;

/**
 * Turns JFR's ticks into the trace's time. JFR's own conversion goes by the wall clock, which may be set, and by a
 * nominal rate, which may be off by a thousandth.
 */
final class JfrClock {
    /** A reading that took longer was interrupted. */
    private static final long PRECISE_NS = TimeUnit.MICROSECONDS.toNanos(50);

    /** Over a shorter baseline, the nominal rate is a better estimate than the measured one. */
    private static final long BASELINE_NS = TimeUnit.MILLISECONDS.toNanos(100);

    private boolean isSet;
    private boolean isPrecise;
    private long firstTicks;
    private long firstNs;
    private long lastTicks;
    private long lastNs;

    /** @param tookNs between JFR's two readings around that of {@code nanoTime} */
    void observe(long ticks, long tookNs, long nanoTime) {
        if (isPrecise && tookNs > PRECISE_NS) {
            return;
        }
        // Readings of different threads come in any order.
        if (!isPrecise || ticks > lastTicks) {
            lastTicks = ticks;
            lastNs = nanoTime - tookNs / 2;
        }
        if (!isPrecise || ticks < firstTicks) {
            firstTicks = ticks;
            firstNs = nanoTime - tookNs / 2;
        }
        isSet = true;
        isPrecise = tookNs <= PRECISE_NS;
    }

    boolean isSet() {
        return isSet;
    }

    long nanoTimeOf(long ticks, double nominalNsPerTick) {
        double nsPerTick = lastNs - firstNs < BASELINE_NS
                ? nominalNsPerTick
                : (double) (lastNs - firstNs) / (lastTicks - firstTicks);
        return lastNs + Math.round((ticks - lastTicks) * nsPerTick);
    }
}

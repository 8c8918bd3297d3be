package dev.ringmark.agent.jvm;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Turns JFR's ticks into the trace's time. JFR's own conversion goes by the wall clock, which may be set, and by a
 * nominal rate, which may be off by a thousandth. During a suspend, the ticks may go on, stop or be reset.
 */
final class JfrClock {
    /** A reading that took longer can show a jump, but would spoil the rate. */
    private static final long PRECISE_NS = TimeUnit.MICROSECONDS.toNanos(50);

    /** Over a shorter baseline, the nominal rate is a better estimate than the measured one. */
    private static final long BASELINE_NS = TimeUnit.MILLISECONDS.toNanos(100);

    /** A reading may differ from the measured rate by this, plus 1% of the time since the last. More is a jump. */
    private static final long JUMP_NS = TimeUnit.MILLISECONDS.toNanos(1);

    private Segment current = new Segment();

    /** For the events from before the last jump, which JFR may deliver after it. */
    private @Nullable Segment previous;

    /** @param tookNs between JFR's two readings around that of {@code nanoTime} */
    void observe(long ticks, long tookNs, long nanoTime) {
        if (current.hasJumpedBy(ticks, tookNs, nanoTime)) {
            previous = current;
            current = new Segment();
        }
        current.observe(ticks, tookNs, nanoTime);
    }

    long nanoTimeOf(long ticks, double nominalNsPerTick) {
        Segment nearest =
                previous != null && previous.distanceTo(ticks) < current.distanceTo(ticks) ? previous : current;
        return nearest.nanoTimeOf(ticks, nominalNsPerTick);
    }

    /** A stretch of time in which the two clocks ran at a steady ratio. */
    private static final class Segment {
        /** The range of all its readings. The other fields come from the precise ones, once there are any. */
        private long minTicks = Long.MAX_VALUE;

        private long maxTicks = Long.MIN_VALUE;
        private boolean isPrecise;
        private long firstTicks;
        private long firstNs;
        private long lastTicks;
        private long lastNs;

        void observe(long ticks, long tookNs, long nanoTime) {
            minTicks = Math.min(minTicks, ticks);
            maxTicks = Math.max(maxTicks, ticks);
            if (isPrecise && tookNs > PRECISE_NS) {
                return;
            }
            // Readings of different threads come in any order.
            if (!isPrecise || nanoTime > lastNs) {
                lastTicks = ticks;
                lastNs = nanoTime - tookNs / 2;
            }
            if (!isPrecise || nanoTime < firstNs) {
                firstTicks = ticks;
                firstNs = nanoTime - tookNs / 2;
            }
            isPrecise = tookNs <= PRECISE_NS;
        }

        boolean hasJumpedBy(long ticks, long tookNs, long nanoTime) {
            return hasRate()
                    && nanoTime > lastNs
                    && Math.abs(nanoTimeOf(ticks, 1) - nanoTime) > JUMP_NS + tookNs + (nanoTime - lastNs) / 100;
        }

        long distanceTo(long ticks) {
            return Math.max(0, Math.max(minTicks - ticks, ticks - maxTicks));
        }

        long nanoTimeOf(long ticks, double nominalNsPerTick) {
            double nsPerTick = hasRate() ? (double) (lastNs - firstNs) / (lastTicks - firstTicks) : nominalNsPerTick;
            return lastNs + Math.round((ticks - lastTicks) * nsPerTick);
        }

        private boolean hasRate() {
            return lastNs - firstNs >= BASELINE_NS;
        }
    }
}

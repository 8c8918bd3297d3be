package dev.ringmark.ring;

import dev.ringmark.format.LossCause;

/**
 * Counts lost events in shared memory, in stripes so that losing threads seldom share a cache line.
 *
 * <pre>
 * in each stripe of 128 bytes   written by
 *   0  time of a recent loss    anyone: release, before the count
 *   8  one count for each code  anyone: atomic add
 * </pre>
 */
public final class LossCounters {
    private static final int STRIPES = 16;
    private static final int STRIPE_BYTES = 128;

    static final int BYTES = STRIPES * STRIPE_BYTES;

    private final SharedBuffer stripes;

    LossCounters(SharedBuffer stripes) {
        this.stripes = stripes;
    }

    public void add(LossCause cause, long events, long nowNs) {
        int stripe = ((int) Thread.currentThread().getId() & (STRIPES - 1)) * STRIPE_BYTES;
        stripes.putLongRelease(stripe, nowNs);
        stripes.getAndAddLong(stripe + offsetOf(cause), events);
    }

    /** For a cause that only the consumer counts. It avoids an atomic add; {@link SharedRequest} says why. */
    public void set(LossCause cause, long events, long nowNs) {
        stripes.putLongRelease(0, Math.max(nowNs, stripes.getLongVolatile(0)));
        stripes.putLongRelease(offsetOf(cause), events);
    }

    public long total(LossCause cause) {
        long total = 0;
        for (int stripe = 0; stripe < BYTES; stripe += STRIPE_BYTES) {
            total += stripes.getLongVolatile(stripe + offsetOf(cause));
        }
        return total;
    }

    public long lastLossNs() {
        long lastNs = 0;
        for (int stripe = 0; stripe < BYTES; stripe += STRIPE_BYTES) {
            lastNs = Math.max(lastNs, stripes.getLongVolatile(stripe));
        }
        return lastNs;
    }

    private static int offsetOf(LossCause cause) {
        return (1 + cause.code()) * Long.BYTES;
    }
}

package dev.ringmark.cpu;

import dev.ringmark.format.ClockUse;
import dev.ringmark.ring.Clock;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * Two threads pass a time stamp back and forth, and each looks whether its own next stamp is earlier. A counter that is
 * read without a fence can be, as can one that differs between CPUs. Both spin, so they work only in a slice of each
 * period, on which they agree by the system clock.
 */
public final class HandOffCheck {
    public static final long HAND_OFFS = 10_000_000;

    /** A twentieth of two cores. */
    public static final long GENTLE_SLICE_NS = TimeUnit.MILLISECONDS.toNanos(5);

    public static final long PERIOD_NS = TimeUnit.MILLISECONDS.toNanos(100);

    /** Bounds the spinning where the threads seldom run at once. */
    private static final long MAX_PERIODS = 1200;

    private static final long PATIENCE_NS = TimeUnit.MICROSECONDS.toNanos(500);
    private static final int SPINS_BETWEEN_LOOKS = 4096;

    private final Clock clock;
    private final long handOffs;
    private final long sliceNs;
    private final long startNs = System.nanoTime();

    /** The last stamp, above a bit for whose turn it is. */
    private final AtomicLong baton = new AtomicLong();

    private final AtomicLong done = new AtomicLong();
    private final AtomicLong reversals = new AtomicLong();
    private volatile boolean cancelled;

    public HandOffCheck(Clock clock, long handOffs, long sliceNs) {
        this.clock = clock;
        this.handOffs = handOffs;
        this.sliceNs = sliceNs;
    }

    /** For one thread as side 0, and another as side 1. */
    public void play(int side) {
        long left = (handOffs + 1) / 2;
        while (left > 0 && !cancelled && System.nanoTime() - startNs < MAX_PERIODS * PERIOD_NS) {
            left -= playSlice(side, left);
            if (left > 0 && sliceNs < PERIOD_NS) {
                LockSupport.parkNanos(PERIOD_NS - (System.nanoTime() - startNs) % PERIOD_NS);
                Thread.interrupted();
            }
        }
        done.addAndGet((handOffs + 1) / 2 - left);
    }

    public void cancel() {
        cancelled = true;
    }

    /** The effects that were stamped before their cause. */
    public long reversals() {
        return reversals.get();
    }

    /** Once both sides have returned. */
    public ClockUse verdict() {
        return reversals() > 0
                ? ClockUse.OUT_OF_ORDER
                : done.get() < handOffs ? ClockUse.UNCHECKABLE : ClockUse.COUNTER_CHECKED;
    }

    /** Gives up early if the other side is not running, as on a machine whose cores are all taken. */
    private long playSlice(int side, long most) {
        long passed = 0;
        long beganNs = System.nanoTime();
        long passedNs = beganNs;
        for (long nowNs = beganNs;
                passed < most && nowNs - beganNs < sliceNs && nowNs - passedNs < PATIENCE_NS;
                nowNs = System.nanoTime()) {
            int more = spin(side, most - passed);
            passed += more;
            passedNs = more > 0 ? nowNs : passedNs;
        }
        return passed;
    }

    private int spin(int side, long most) {
        int passed = 0;
        for (int i = 0; i < SPINS_BETWEEN_LOOKS && passed < most; i++) {
            long cause = baton.get();
            if ((cause & 1) == side) {
                long effectNs = clock.nowNs();
                baton.setRelease((effectNs << 1) | (side ^ 1));
                if (effectNs < cause >>> 1) {
                    reversals.incrementAndGet();
                }
                passed++;
            }
        }
        return passed;
    }
}

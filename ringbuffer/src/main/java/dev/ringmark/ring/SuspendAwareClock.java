package dev.ringmark.ring;

import dev.ringmark.os.Platform;
import java.time.InstantSource;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The {@link SystemClock} plus the time for which the machine has been suspended since this was created. So one offset
 * turns all of its times into wall-clock times, and a step of the wall clock changes none.
 *
 * <p>Both a suspend and a step move the wall clock against the monotonic one, but only a suspend moves the uptime too.
 * The threads that read the clock check for that, since a background thread would be too late for the first events
 * after a resume. None waits for another.
 */
public final class SuspendAwareClock implements Clock {
    /** The monotonic clock runs for longer than this while processes are frozen and devices suspend and resume. */
    static final long CHECK_PERIOD_NS = TimeUnit.MILLISECONDS.toNanos(5);

    /** The uptime is too coarse to tell a shorter suspend from a step. */
    private static final long MIN_JUMP_NS = 2 * Platform.UPTIME_STEP_NS;

    private static final int UPTIME_SAMPLES = 3;
    private static final SystemClock MONOTONIC = new SystemClock();

    /** Set while a thread reads the uptime, since a probe on the JDK's file classes would read this clock again. */
    private static final ThreadLocal<Boolean> CHECKING = new ThreadLocal<>();

    private static final AtomicReferenceFieldUpdater<SuspendAwareClock, Offsets> OFFSETS =
            AtomicReferenceFieldUpdater.newUpdater(SuspendAwareClock.class, Offsets.class, "offsets");

    private final InstantSource wallClock;
    private final LongSupplier uptimeNs;
    private final Offsets initial;
    private volatile Offsets offsets;

    /** On the monotonic clock. Written after the offsets, and read before them. */
    private volatile long checkedUntilNs;

    /** How far this clock, the wall clock and the uptime are ahead of the monotonic clock. */
    private record Offsets(
            long suspendedNs, long wallNs, @Nullable Estimate uptime) {}

    private record Estimate(long ns, long errorNs) {}

    public SuspendAwareClock() {
        this(InstantSource.system(), Platform::uptimeNs);
    }

    SuspendAwareClock(InstantSource wallClock, LongSupplier uptimeNs) {
        this.wallClock = wallClock;
        this.uptimeNs = uptimeNs;
        initial = new Offsets(0, MONOTONIC.epochOffsetNs(wallClock), uptimeOffset(uptimeNs));
        offsets = initial;
    }

    @Override
    public long read() {
        long monotonicNs = MONOTONIC.read();
        if (monotonicNs >= checkedUntilNs) {
            check(monotonicNs);
        }
        return monotonicNs + offsets.suspendedNs();
    }

    /** How far this clock is ahead of the monotonic clock now. */
    public long suspendedNs() {
        var unused = read();
        return offsets.suspendedNs();
    }

    /** What to add to this clock to get nanoseconds since 1970, by the wall clock as it was set at the start. */
    public long epochOffsetNs() {
        return initial.wallNs();
    }

    /** What to add to this clock to get the {@link Platform#uptimeNs}, about as exactly as that is known. */
    public OptionalLong uptimeOffsetNs() {
        Estimate uptime = initial.uptime();
        return uptime == null ? OptionalLong.empty() : OptionalLong.of(uptime.ns());
    }

    private void check(long monotonicNs) {
        Offsets known = offsets;
        long jumpNs = TimeUnit.MILLISECONDS.toNanos(wallClock.millis()) - monotonicNs - known.wallNs();
        try {
            if (Math.abs(jumpNs) >= MIN_JUMP_NS && known.uptime() != null) {
                if (CHECKING.get() != null) {
                    return;
                }
                followJump(known, known.uptime());
            }
        } catch (OutOfMemoryError noHeap) {
            // The next check tries again.
        }
        checkedUntilNs = monotonicNs + CHECK_PERIOD_NS;
    }

    private void followJump(Offsets known, Estimate before) {
        CHECKING.set(true);
        try {
            long wallNs = MONOTONIC.epochOffsetNs(wallClock);
            long jumpNs = wallNs - known.wallNs();
            // Without a jump, this thread was only descheduled between its readings of the two clocks.
            Estimate after = Math.abs(jumpNs) < MIN_JUMP_NS / 2 ? null : uptimeOffset(uptimeNs);
            if (after != null) {
                long suspendedNs = known.suspendedNs() + sleptNs(jumpNs, before, after);
                // It fails if another thread has followed the same jump.
                OFFSETS.compareAndSet(this, known, new Offsets(suspendedNs, wallNs, after));
            }
        } finally {
            CHECKING.remove();
        }
    }

    /** The wall clock's jump is the more exact, unless the uptime shows that a step is part of it. */
    private static long sleptNs(long jumpNs, Estimate before, Estimate after) {
        long roughNs = after.ns() - before.ns();
        long errorNs = after.errorNs() + before.errorNs();
        if (roughNs <= errorNs) {
            return 0;
        }
        return Math.abs(jumpNs - roughNs) <= errorNs ? jumpNs : roughNs;
    }

    /** From the fastest of several samples. Null if the uptime cannot be read. */
    private static @Nullable Estimate uptimeOffset(LongSupplier uptimeNs) {
        Estimate best = null;
        for (int i = 0; i < UPTIME_SAMPLES; i++) {
            long beforeNs = MONOTONIC.read();
            long readNs = uptimeNs.getAsLong();
            long afterNs = MONOTONIC.read();
            long errorNs = (afterNs - beforeNs + Platform.UPTIME_STEP_NS) / 2;
            if (readNs >= 0 && (best == null || errorNs < best.errorNs())) {
                best = new Estimate(readNs - afterNs + errorNs, errorNs);
            }
        }
        return best;
    }
}

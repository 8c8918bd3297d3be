package dev.ringmark.cpu;

import static dev.ringmark.cpu.NativeCpu.CPU_BITS;
import static dev.ringmark.cpu.NativeCpu.CPU_MASK;

import dev.ringmark.ring.Clock;
import dev.ringmark.ring.SuspendAwareClock;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/**
 * Gives the system clock's nanoseconds and the CPU's number for the cost of one read of the CPU's counter (the TSC on
 * x86). It needs the {@link NativeLibrary}.
 *
 * <p>Ticks are converted to time by linear interpolation, along a "line" that is valid for one millisecond. A thread
 * whose reading is outside it compares the two clocks and computes the next line, which starts no earlier than the last
 * one ended and ends on the system clock. So an error from NTP slewing or a counter jump lasts no longer than that,
 * whatever other threads do. No thread waits: without a valid line, as during the first calibration, it uses the system
 * clock.
 */
public class CounterClock implements Clock {
    /** NTP changes the system clock's rate by up to 500 ppm, which is half a microsecond in this time. */
    static final long LINE_NS = 1_000_000;

    /** The rate is measured over at least this long. */
    static final long CALIBRATION_NS = 10_000_000;

    /** A comparison that took longer was interrupted, and is not used. */
    private static final long MAX_SAMPLE_NS = 500;

    /** The clocks may drift apart by this, plus 0.1% of the time since the last comparison. More counts as a jump. */
    private static final long JUMP_NS = 1000;

    private static final int SLOPE_BITS = 32;
    private static final long NO_LINE = -1;
    private static final long NEVER = -1;
    private static final AtomicIntegerFieldUpdater<CounterClock> COMPARING =
            AtomicIntegerFieldUpdater.newUpdater(CounterClock.class, "comparing");

    private final SuspendAwareClock system;

    private volatile boolean inUse = true;
    private volatile boolean jumped;

    /** In ticks. It is {@link #NO_LINE} while the next three fields are being updated. */
    private volatile long lineLength = NO_LINE;

    /** The reading at which the line starts. It is also the version that readers check, as in a seqlock. */
    private volatile long lineStart;

    private volatile long lineNs;
    private volatile long slope;

    /** No earlier line gave a time later than this. */
    private volatile long floorNs;

    /** A try-lock for the fields below: 1 while held. */
    private volatile int comparing;

    private double nsPerTick;
    private long lineEndNs;
    private long calibratedReading;
    private long calibratedNs = NEVER;
    private long comparedReading;
    private long comparedNs;

    CounterClock(SuspendAwareClock system) {
        this.system = system;
    }

    /** {@code ordered} chooses {@link NativeCpu#orderedCounter} over the unordered read. */
    public static CounterClock of(boolean ordered, SuspendAwareClock system) {
        return ordered ? new CounterClock(system) : new Unordered(system);
    }

    private static final class Unordered extends CounterClock {
        Unordered(SuspendAwareClock system) {
            super(system);
        }

        @Override
        long counter() {
            return NativeCpu.counter();
        }
    }

    @Override
    public final long read() {
        return counter();
    }

    @Override
    public final long timeNs(long reading) {
        long start = lineStart;
        long length = lineLength;
        long elapsed = ticksBetween(start, reading);
        long timeNs = timeOnLine(elapsed);
        return (elapsed | (length - elapsed)) >= 0 && start == lineStart ? timeNs : compare();
    }

    @Override
    public final int cpu(long reading) {
        return (((int) reading + 1) & CPU_MASK) - 1;
    }

    /** Switches to the system clock permanently. Readings then give only the CPU's number. */
    public final void stop() {
        inUse = false;
        lineLength = NO_LINE;
    }

    /** Compares the clocks even while the line is valid, since a stuck counter would never reach its end. */
    public final void verify() {
        compare();
    }

    /** If true, it has already switched to the system clock. */
    public final boolean hasJumped() {
        return jumped;
    }

    long counter() {
        return NativeCpu.orderedCounter();
    }

    long systemNs() {
        return system.read();
    }

    /** Correct across a wrap-around of the counter. */
    private static long ticksBetween(long earlier, long later) {
        return (later - (earlier & ~CPU_MASK)) >> CPU_BITS;
    }

    private long timeOnLine(long elapsed) {
        return lineNs + ((elapsed * slope) >> SLOPE_BITS);
    }

    private long compare() {
        if (!inUse) {
            return systemNs();
        } else if (comparing != 0 || !COMPARING.compareAndSet(this, 0, 1)) {
            return timeOffLine();
        }
        try {
            long beforeNs = systemNs();
            long reading = counter();
            // The later of the two, so that a line starts ahead of what other threads get from the system clock.
            long sampleNs = systemNs();
            if (sampleNs - beforeNs > MAX_SAMPLE_NS) {
                return timeOffLine();
            }
            return agrees(reading, sampleNs) ? drawLine(reading, sampleNs) : sampleNs;
        } finally {
            // A field store, since a call could overflow the stack again.
            comparing = 0;
        }
    }

    /** The system clock's time, but no earlier than any time that a line has given another thread. */
    private long timeOffLine() {
        long start = lineStart;
        long length = lineLength;
        long givenNs = timeOnLine(Math.max(0, Math.min(length, ticksBetween(start, counter()))));
        return Math.max(systemNs(), length != NO_LINE && start == lineStart ? givenNs : floorNs);
    }

    /** Whether the counter has advanced at the calibrated rate since the last sample. Also recalibrates that rate. */
    private boolean agrees(long reading, long sampleNs) {
        boolean hadRate = nsPerTick > 0;
        long elapsedNs = sampleNs - comparedNs;
        double errorNs = Math.abs((double) ticksBetween(comparedReading, reading) * nsPerTick - (double) elapsedNs);
        boolean due = calibratedNs != NEVER && sampleNs - calibratedNs >= CALIBRATION_NS;
        long calibrationTicks = ticksBetween(calibratedReading, reading);
        if ((hadRate && errorNs > (double) (JUMP_NS + elapsedNs / 1000)) || (due && calibrationTicks <= 0)) {
            jumped = true;
            stop();
            return false;
        }
        // A jump during the first calibration gives a wrong rate, which takes some more time to detect.
        if (hadRate && lineLength == NO_LINE && elapsedNs < LINE_NS) {
            return false;
        }
        if (due) {
            nsPerTick = (double) (sampleNs - calibratedNs) / (double) calibrationTicks;
        }
        if (due || calibratedNs == NEVER) {
            calibratedReading = reading;
            calibratedNs = sampleNs;
        }
        comparedReading = reading;
        comparedNs = sampleNs;
        return hadRate;
    }

    /** Computes a new line unless the current one covers that reading, and returns the reading's time. */
    private long drawLine(long reading, long sampleNs) {
        long elapsed = ticksBetween(lineStart, reading);
        if (elapsed >= 0 && elapsed <= lineLength) {
            return timeOnLine(elapsed);
        }
        long startNs = Math.max(sampleNs, lineEndNs);
        long length = Math.max(1, (long) (LINE_NS / nsPerTick));
        lineEndNs = Math.max(startNs, sampleNs + LINE_NS);
        floorNs = startNs;
        // Pairs with timeNs, which reads the start, then the length, then the rest, and then the start again.
        lineLength = NO_LINE;
        lineStart = reading;
        lineNs = startNs;
        slope = ((lineEndNs - startNs) << SLOPE_BITS) / length;
        lineLength = length;
        // Pairs with stop, which another thread may just have called.
        if (!inUse) {
            lineLength = NO_LINE;
        }
        return startNs;
    }
}

package dev.ringmark.cpu;

import static dev.ringmark.cpu.NativeCpu.CPU_BITS;
import static dev.ringmark.cpu.NativeCpu.CPU_MASK;

import dev.ringmark.ring.Clock;
import dev.ringmark.ring.SystemClock;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/**
 * The system clock's nanoseconds and the CPU's number, at the price of reading the CPU's counter. It needs the
 * {@link NativeLibrary}.
 *
 * <p>Ticks become time along a line that holds for one millisecond. Whoever reads the counter outside it compares the
 * two clocks and draws the next, which starts no earlier than the last one ended and ends on the system clock. So
 * neither NTP's slewing nor a jump of the counter counts for longer than that, whatever other threads do. Nobody waits:
 * while there is no line, as during the first calibration, the system clock answers.
 */
public class CounterClock implements Clock {
    /** NTP changes the system clock's rate by up to 500 ppm, which is half a microsecond in this time. */
    static final long LINE_NS = 1_000_000;

    /** The rate is measured over at least this long. */
    static final long CALIBRATION_NS = 10_000_000;

    /** A comparison that took longer was interrupted, and is not used. */
    private static final long MAX_SAMPLE_NS = 500;

    /** The clocks may differ by this, and a thousandth of the time since they were last compared. */
    private static final long JUMP_NS = 1000;

    private static final int SLOPE_BITS = 32;
    private static final long NO_LINE = -1;
    private static final long NEVER = -1;
    private static final SystemClock SYSTEM = new SystemClock();
    private static final AtomicIntegerFieldUpdater<CounterClock> COMPARING =
            AtomicIntegerFieldUpdater.newUpdater(CounterClock.class, "comparing");

    private volatile boolean inUse = true;
    private volatile boolean jumped;

    /** In ticks. It is {@link #NO_LINE} while the next three change. */
    private volatile long lineLength = NO_LINE;

    /** The reading at which the line starts, and also its version. */
    private volatile long lineStart;

    private volatile long lineNs;
    private volatile long slope;

    /** No earlier line went past this. */
    private volatile long floorNs;

    /** 1 while a thread has the rest to itself. */
    private volatile int comparing;

    private double nsPerTick;
    private long lineEndNs;
    private long calibratedReading;
    private long calibratedNs = NEVER;
    private long comparedReading;
    private long comparedNs;

    CounterClock() {}

    /** Takes whether to read the {@link NativeCpu#orderedCounter}. */
    public static CounterClock of(boolean ordered) {
        return ordered ? new CounterClock() : new Unordered();
    }

    private static final class Unordered extends CounterClock {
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

    /** Switches to the system clock for good. Readings then tell only the CPU. */
    public final void stop() {
        inUse = false;
        lineLength = NO_LINE;
    }

    /** Compares the clocks even within a line, which a counter that stands still would never leave. */
    public final void verify() {
        compare();
    }

    /** If so, it has stopped by itself. */
    public final boolean hasJumped() {
        return jumped;
    }

    long counter() {
        return NativeCpu.orderedCounter();
    }

    long systemNs() {
        return SYSTEM.nowNs();
    }

    /** Right also where the readings wrap around. */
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
            // A store and no call, so that it happens on a full stack too.
            comparing = 0;
        }
    }

    /** The system clock, but not before a time that a line has given to another thread. */
    private long timeOffLine() {
        long start = lineStart;
        long length = lineLength;
        long givenNs = timeOnLine(Math.max(0, Math.min(length, ticksBetween(start, counter()))));
        return Math.max(systemNs(), length != NO_LINE && start == lineStart ? givenNs : floorNs);
    }

    /** Whether the counter has kept to a measured rate since an earlier sample. Keeps the rate up to date. */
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
        // A jump during the first calibration gives a wrong rate, which only some more time can show.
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

    /** Draws a new line unless the present one has that reading, and returns its time. */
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

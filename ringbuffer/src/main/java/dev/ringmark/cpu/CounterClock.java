package dev.ringmark.cpu;

import dev.ringmark.ring.Clock;
import dev.ringmark.ring.SystemClock;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/**
 * The system clock's nanoseconds, at the price of reading the CPU's counter.
 *
 * <p>Ticks become time along a line that holds for one millisecond. Whoever reads the counter outside it compares the
 * two clocks and draws the next, which starts no earlier than the last one ended and ends on the system clock. So
 * neither NTP's slewing nor a jump of the counter counts for longer than that, whatever other threads do. Nobody waits:
 * while there is no line, the system clock answers.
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

    /** No counter comes within a line's length of this. */
    private static final long NO_LINE = Long.MIN_VALUE / 2;

    private static final long NEVER = -1;
    private static final SystemClock SYSTEM = new SystemClock();
    private static final AtomicIntegerFieldUpdater<CounterClock> COMPARING =
            AtomicIntegerFieldUpdater.newUpdater(CounterClock.class, "comparing");

    /** No constant to the JIT compiler. If it inlined the comparison, no caller would be small enough to be inlined. */
    private final MethodHandle compare = compareHandle();

    private volatile boolean inUse;
    private volatile boolean jumped;

    /** Also the line's version: it is {@link #NO_LINE} while the next three change. */
    private volatile long lineTicks = NO_LINE;

    private volatile long lineLength;
    private volatile long lineNs;
    private volatile long slope;

    /** 1 while a thread has the rest to itself. */
    private volatile int comparing;

    private double nsPerTick;
    private long lineEndNs;
    private long calibratedTicks;
    private long calibratedNs = NEVER;
    private long comparedTicks;
    private long comparedNs;

    @Override
    public final long nowNs() {
        if (!inUse) {
            return systemNs();
        }
        long ticks = ticks();
        long start = lineTicks;
        long elapsed = ticks - start;
        long timeNs = lineNs + ((elapsed * slope) >> SLOPE_BITS);
        return (elapsed | (lineLength - elapsed)) >= 0 && start == lineTicks ? timeNs : compareOutOfLine();
    }

    /** Switches to the counter, which needs the {@link NativeLibrary}. It takes over once it is calibrated. */
    public final void start() {
        inUse = !jumped;
        verify();
    }

    /** Switches to the system clock. */
    public final void stop() {
        inUse = false;
    }

    /** Compares the clocks even within a line, which a counter that stands still would never leave. */
    public final void verify() {
        if (inUse) {
            compareOutOfLine();
        }
    }

    /** If so, it has switched to the system clock for good. */
    public final boolean hasJumped() {
        return jumped;
    }

    long ticks() {
        return NativeCpu.counter();
    }

    long systemNs() {
        return SYSTEM.nowNs();
    }

    private long compareOutOfLine() {
        try {
            return (long) compare.invokeExact(this);
        } catch (Throwable noStack) {
            throw (Error) noStack;
        }
    }

    private static MethodHandle compareHandle() {
        try {
            return MethodHandles.lookup().findVirtual(CounterClock.class, "compare", MethodType.methodType(long.class));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    @SuppressWarnings("UnusedMethod") // Through its handle.
    private long compare() {
        if (comparing != 0 || !COMPARING.compareAndSet(this, 0, 1)) {
            return Math.max(systemNs(), lineNs);
        }
        try {
            long beforeNs = systemNs();
            long ticks = ticks();
            long afterNs = systemNs();
            if (afterNs - beforeNs > MAX_SAMPLE_NS) {
                return afterNs;
            }
            long sampleNs = beforeNs + (afterNs - beforeNs) / 2;
            return agrees(ticks, sampleNs) ? timeOnLine(ticks, sampleNs) : afterNs;
        } finally {
            // A store and no call, so that it happens on a full stack too.
            comparing = 0;
        }
    }

    /** Whether the counter has kept to a measured rate since an earlier sample. Keeps the rate up to date. */
    private boolean agrees(long ticks, long sampleNs) {
        boolean hadRate = nsPerTick > 0;
        long elapsedNs = sampleNs - comparedNs;
        double errorNs = Math.abs((double) (ticks - comparedTicks) * nsPerTick - (double) elapsedNs);
        boolean due = calibratedNs != NEVER && sampleNs - calibratedNs >= CALIBRATION_NS;
        if ((hadRate && errorNs > (double) (JUMP_NS + elapsedNs / 1000)) || (due && ticks <= calibratedTicks)) {
            jumped = true;
            inUse = false;
            return false;
        }
        // A jump during the first calibration gives a wrong rate, which only some more time can show.
        if (hadRate && lineLength == 0 && elapsedNs < LINE_NS) {
            return false;
        }
        if (due) {
            nsPerTick = (double) (sampleNs - calibratedNs) / (double) (ticks - calibratedTicks);
        }
        if (due || calibratedNs == NEVER) {
            calibratedTicks = ticks;
            calibratedNs = sampleNs;
        }
        comparedTicks = ticks;
        comparedNs = sampleNs;
        return hadRate;
    }

    /** Draws a new line unless the present one has those ticks. */
    private long timeOnLine(long ticks, long sampleNs) {
        long elapsed = ticks - lineTicks;
        if (elapsed >= 0 && elapsed <= lineLength) {
            return lineNs + ((elapsed * slope) >> SLOPE_BITS);
        }
        long startNs = Math.max(sampleNs, lineEndNs);
        long length = Math.max(1, (long) (LINE_NS / nsPerTick));
        lineEndNs = Math.max(startNs, sampleNs + LINE_NS);
        lineTicks = NO_LINE;
        lineLength = length;
        lineNs = startNs;
        slope = ((lineEndNs - startNs) << SLOPE_BITS) / length;
        lineTicks = ticks;
        return startNs;
    }
}

package dev.ringmark.cpu;

/**
 * What {@code cpu.c} offers, once {@link NativeLibrary} has loaded it. A reading of the counter has its ticks above the
 * CPU's number, whose bits are all set if that is unknown. The ticks have a constant rate that only calibration tells,
 * and wrap around every few weeks.
 */
public final class NativeCpu {
    static final int CPU_BITS = 12;
    static final int CPU_MASK = (1 << CPU_BITS) - 1;

    private NativeCpu() {}

    /** The CPU that this thread runs on, or -1 if the kernel does not say. */
    static native int number();

    /** May be read before earlier instructions have finished. */
    static native long counter();

    /** Is read after earlier instructions have finished. Only if {@link #hasOrderedCounter}. */
    static native long orderedCounter();

    public static native boolean hasOrderedCounter();
}

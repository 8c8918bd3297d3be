package dev.ringmark.cpu;

/**
 * The JNI methods of {@code cpu.c}, usable once {@link NativeLibrary} has loaded it. A counter reading has the ticks in
 * its high bits and the CPU's number, or all ones if unknown, in the low. The tick rate is constant but has to be
 * calibrated, and the ticks wrap around every few weeks.
 */
public final class NativeCpu {
    static final int CPU_BITS = 12;
    static final int CPU_MASK = (1 << CPU_BITS) - 1;

    private NativeCpu() {}

    /** The CPU that this thread runs on, or -1 if the kernel does not say. */
    static native int number();

    /** Unordered: the CPU may read the counter before earlier instructions have finished. */
    static native long counter();

    /** Ordered after earlier instructions. Call it only if {@link #hasOrderedCounter}. */
    static native long orderedCounter();

    public static native boolean hasOrderedCounter();
}

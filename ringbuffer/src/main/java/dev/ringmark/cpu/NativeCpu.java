package dev.ringmark.cpu;

import java.util.function.IntSupplier;

/** What {@code cpu.c} offers, once {@link NativeLibrary} has loaded it. As a supplier it gives {@link #number}. */
public final class NativeCpu implements IntSupplier {
    /** The CPU that this thread runs on, or -1 if the kernel does not say. */
    static native int number();

    /** Ticks at a constant rate that only calibration tells. */
    static native long counter();

    @Override
    public int getAsInt() {
        return number();
    }
}

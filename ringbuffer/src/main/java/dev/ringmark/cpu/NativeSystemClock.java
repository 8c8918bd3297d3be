package dev.ringmark.cpu;

import dev.ringmark.ring.SystemClock;

/** The system clock, with the CPU's number from the {@link NativeLibrary}. */
public final class NativeSystemClock extends SystemClock {
    @Override
    public int cpu(long reading) {
        return NativeCpu.number();
    }
}

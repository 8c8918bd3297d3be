package dev.ringmark.cpu;

import dev.ringmark.ring.Clock;
import dev.ringmark.ring.SuspendAwareClock;

/** The system clock, with the CPU's number from the {@link NativeLibrary}. */
public record NativeSystemClock(SuspendAwareClock system) implements Clock {
    @Override
    public long read() {
        return system.read();
    }

    @Override
    public int cpu(long reading) {
        return NativeCpu.number();
    }
}

package dev.ringmark.ring;

import dev.ringmark.format.PacketHeaders;

/** The source of timestamps and CPU numbers. A writer takes one reading, which may encode both. */
@FunctionalInterface
public interface Clock {
    /** An opaque value, for {@link #timeNs} and {@link #cpu}. */
    long read();

    /** Nanoseconds from an arbitrary origin; never negative, and never less than for an earlier reading. */
    default long timeNs(long reading) {
        return reading;
    }

    /** The CPU of the thread that has just taken the reading, or {@link PacketHeaders#UNKNOWN_CPU}. */
    default int cpu(long reading) {
        return PacketHeaders.UNKNOWN_CPU;
    }

    default long nowNs() {
        return timeNs(read());
    }
}

package dev.ringmark.decoder.model;

import java.math.BigInteger;

/** A clock whose zero lies {@code offsetSeconds} and {@code offsetCycles} after the start of 1970. */
public record ClockClass(long frequencyHz, long offsetSeconds, long offsetCycles) {
    public static final long NS_PER_SECOND = 1_000_000_000L;

    /** What time stamps count where the metadata names no clock. */
    public static final ClockClass DEFAULT = new ClockClass(NS_PER_SECOND, 0, 0);

    public long toEpochNs(long cycles) {
        return offsetSeconds * NS_PER_SECOND + toNs(offsetCycles) + toNs(cycles);
    }

    private long toNs(long cycles) {
        if (frequencyHz == NS_PER_SECOND) {
            return cycles;
        }
        long rest = Math.floorMod(cycles, frequencyHz);
        long restNs = rest <= Long.MAX_VALUE / NS_PER_SECOND
                ? rest * NS_PER_SECOND / frequencyHz
                : BigInteger.valueOf(rest)
                        .multiply(BigInteger.valueOf(NS_PER_SECOND))
                        .divide(BigInteger.valueOf(frequencyHz))
                        .longValue();
        return Math.floorDiv(cycles, frequencyHz) * NS_PER_SECOND + restNs;
    }
}

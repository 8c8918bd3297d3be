package dev.ringmark.ring;

import java.time.Instant;
import java.time.InstantSource;

/** {@link System#nanoTime()}, which on Linux is the clock that the kernel and LTTng stamp their events with. */
public final class SystemClock implements Clock {
    /** CTF clocks are unsigned, and Java allows {@code nanoTime} to be negative. */
    private static final long ORIGIN_NS = Math.min(0, System.nanoTime());

    private static final int OFFSET_SAMPLES = 8;

    @Override
    public long read() {
        return System.nanoTime() - ORIGIN_NS;
    }

    /** What to add to this clock to get nanoseconds since 1970, from the fastest of several samples. */
    public long epochOffsetNs(InstantSource wallClock) {
        long narrowestNs = Long.MAX_VALUE;
        long offsetNs = 0;
        for (int i = 0; i < OFFSET_SAMPLES; i++) {
            long beforeNs = nowNs();
            Instant wall = wallClock.instant();
            long widthNs = nowNs() - beforeNs;
            if (widthNs < narrowestNs) {
                narrowestNs = widthNs;
                offsetNs = wall.getEpochSecond() * 1_000_000_000L + wall.getNano() - (beforeNs + widthNs / 2);
            }
        }
        return offsetNs;
    }
}

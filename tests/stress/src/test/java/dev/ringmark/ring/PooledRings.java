package dev.ringmark.ring;

import dev.ringmark.format.LossCause;
import java.io.UncheckedIOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** One ring, used again by sample after sample. That is faster, and puts the races at every place of a lap. */
final class PooledRings {
    /** A packet holds three such events, so every third write switches packets. */
    static final int FIELD_BYTES = 2500;

    private static final Queue<PooledRings> POOL = new ConcurrentLinkedQueue<>();

    final TestRings rings = new TestRings(1, RingChoice.PER_CORE, new SystemClock());

    private long lostBefore;
    private long lastValue;

    static PooledRings take() {
        PooledRings pooled = POOL.poll();
        return pooled == null ? new PooledRings() : pooled;
    }

    /** Differs from what earlier laps left in the ring, so that a stale byte shows. */
    long newValue() {
        return ++lastValue;
    }

    int lost() {
        return (int) (rings.lost(LossCause.RINGS_FULL) - lostBefore);
    }

    void drain() {
        try {
            rings.drain();
        } catch (DamagedRingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Ends the sample, and returns how many events it wrote. Decoding throws unless all are whole and in order. */
    int giveBack() {
        drain();
        rings.writers.flush();
        rings.writers.flush();
        drain();
        int events = rings.drained.size();
        rings.drained.clear();
        lostBefore = rings.lost(LossCause.RINGS_FULL);
        POOL.add(this);
        return events;
    }
}

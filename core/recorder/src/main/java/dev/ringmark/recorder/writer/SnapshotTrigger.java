package dev.ringmark.recorder.writer;

import dev.ringmark.format.SnapshotCause.FiredTrigger;
import dev.ringmark.ring.LastTrigger;
import dev.ringmark.ring.RingFile;
import dev.ringmark.ring.SharedRequest;
import java.util.concurrent.atomic.AtomicLong;

/** Asks for a snapshot of one recording when a trigger fires, but at most once in an interval. */
public final class SnapshotTrigger {
    private final SharedRequest snapshots;
    private final LastTrigger lastTrigger;
    private final long intervalNs;
    private final AtomicLong lastRequestNs;
    private long siblingTriggers;

    public SnapshotTrigger(RingFile rings, long intervalNs) {
        snapshots = rings.triggers();
        lastTrigger = rings.lastTrigger();
        this.intervalNs = Math.min(intervalNs, Long.MAX_VALUE / 2);
        lastRequestNs = new AtomicLong(System.nanoTime() - this.intervalNs);
    }

    /** The interval holds for the whole process, so it also restarts when this count rises. For one thread only. */
    public void noteSiblingTriggers(long count) {
        if (count != siblingTriggers) {
            siblingTriggers = count;
            lastRequestNs.set(System.nanoTime());
        }
    }

    /** Takes the type and the trigger as {@link LastTrigger.Entry} has them. */
    void firedByInstant(int typeId, int position, long timeNs) {
        request(typeId, position, timeNs, 0, FiredTrigger.INSTANT);
    }

    void firedBySpan(int typeId, int position, long spanId, long startNs, long durationNs) {
        request(typeId, position, startNs + durationNs, spanId, durationNs);
    }

    private void request(int typeId, int position, long timeNs, long spanId, long durationNs) {
        long lastNs = lastRequestNs.get();
        long nowNs = System.nanoTime();
        if (nowNs - lastNs >= intervalNs && lastRequestNs.compareAndSet(lastNs, nowNs)) {
            lastTrigger.store(typeId, position, timeNs, spanId, durationNs);
            snapshots.request();
        }
    }
}

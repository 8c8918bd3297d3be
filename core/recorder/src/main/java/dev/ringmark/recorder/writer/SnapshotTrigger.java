package dev.ringmark.recorder.writer;

import dev.ringmark.ring.SharedRequest;
import java.util.concurrent.atomic.AtomicLong;

/** Asks for a snapshot of one recording when a trigger fires, but at most once in an interval. */
public final class SnapshotTrigger {
    private final SharedRequest snapshots;
    private final long intervalNs;
    private final AtomicLong lastRequestNs;
    private long siblingTriggers;

    public SnapshotTrigger(SharedRequest snapshots, long intervalNs) {
        this.snapshots = snapshots;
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

    void request() {
        long lastNs = lastRequestNs.get();
        long nowNs = System.nanoTime();
        if (nowNs - lastNs >= intervalNs && lastRequestNs.compareAndSet(lastNs, nowNs)) {
            snapshots.request();
        }
    }
}

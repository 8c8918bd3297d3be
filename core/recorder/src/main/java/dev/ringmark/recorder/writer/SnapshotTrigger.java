package dev.ringmark.recorder.writer;

import dev.ringmark.ring.SharedRequest;
import java.util.concurrent.atomic.AtomicLong;

/** Asks for a snapshot of one recording when a trigger fires, but at most once in an interval. */
public final class SnapshotTrigger {
    private final SharedRequest signal;
    private final long intervalNs;
    private final AtomicLong rungNs;

    public SnapshotTrigger(SharedRequest signal, long intervalNs) {
        this.signal = signal;
        this.intervalNs = Math.min(intervalNs, Long.MAX_VALUE / 2);
        rungNs = new AtomicLong(System.nanoTime() - this.intervalNs);
    }

    void request() {
        long lastNs = rungNs.get();
        long nowNs = System.nanoTime();
        if (nowNs - lastNs >= intervalNs && rungNs.compareAndSet(lastNs, nowNs)) {
            signal.request();
        }
    }
}

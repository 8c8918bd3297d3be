package dev.ringmark.recorder.writer;

import dev.ringmark.ring.Signal;
import java.util.concurrent.atomic.AtomicLong;

/** Asks for a snapshot of one recording when a trigger fires, but at most once in an interval. */
public final class TriggerBell {
    private final Signal signal;
    private final long intervalNs;
    private final AtomicLong rungNs;

    public TriggerBell(Signal signal, long intervalNs) {
        this.signal = signal;
        this.intervalNs = Math.min(intervalNs, Long.MAX_VALUE / 2);
        rungNs = new AtomicLong(System.nanoTime() - this.intervalNs);
    }

    void ring() {
        long lastNs = rungNs.get();
        long nowNs = System.nanoTime();
        if (nowNs - lastNs >= intervalNs && rungNs.compareAndSet(lastNs, nowNs)) {
            signal.request();
        }
    }
}

package dev.ringmark.consumer;

import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** The rings that have committed packets, oldest first. In that order, successive rings can continue one stream. */
final class Backlog {
    private final PriorityQueue<Entry> entries = new PriorityQueue<>();

    /** A ring gives no more packets than it can hold, so that busy writers cannot keep a drain from ending. */
    record Entry(RingDrainer drainer, long timeNs, int packetsLeft) implements Comparable<Entry> {
        @Override
        public int compareTo(Entry other) {
            return Long.compare(timeNs, other.timeNs);
        }
    }

    Backlog(List<RingDrainer> drainers) {
        for (RingDrainer drainer : drainers) {
            add(drainer, drainer.maxPackets());
        }
    }

    int size() {
        return entries.size();
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    /** Null if none is left. A ring that another thread has drained meanwhile moves to its new place. */
    @Nullable
    Entry removeOldest() {
        Entry oldest = entries.poll();
        while (oldest != null && oldest.drainer().oldestTimeNs() != oldest.timeNs()) {
            putBack(oldest, 1);
            oldest = entries.poll();
        }
        return oldest;
    }

    /** {@link Long#MAX_VALUE} if it is empty. */
    long oldestTimeNs() {
        return entries.isEmpty() ? Long.MAX_VALUE : entries.element().timeNs();
    }

    /** Puts a ring back if it has more, after that many of its packets were written. */
    void putBack(Entry entry, int packets) {
        add(entry.drainer(), entry.packetsLeft() - packets);
    }

    private void add(RingDrainer drainer, int packetsLeft) {
        if (packetsLeft > 0 && drainer.hasPackets()) {
            entries.add(new Entry(drainer, drainer.oldestTimeNs(), packetsLeft));
        }
    }
}

package dev.ringmark.decoder.overlap;

import java.util.List;

/** Tests a stream's events against ranges of its ring, both in the order of time. */
final class RangeScan {
    private final List<EventRange> ranges;
    private int next;

    RangeScan(List<EventRange> ranges) {
        this.ranges = ranges;
    }

    boolean holds(long cycles, long threadId) {
        while (next < ranges.size() && ranges.get(next).last().cycles() < cycles) {
            next++;
        }
        return next < ranges.size() && ranges.get(next).holds(cycles, threadId);
    }

    boolean isPastAll() {
        return next == ranges.size();
    }
}

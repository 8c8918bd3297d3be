package dev.ringmark.decoder.overlap;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A set of one recording's events, as ranges that do not overlap. */
final class EventRanges {
    /** Each ring's ranges, by their last time. */
    private final Map<Long, NavigableMap<Long, EventRange>> byRing = new TreeMap<>();

    EventRanges copy() {
        EventRanges copy = new EventRanges();
        byRing.forEach((ring, ranges) -> copy.byRing.put(ring, new TreeMap<>(ranges)));
        return copy;
    }

    void add(EventRange range) {
        NavigableMap<Long, EventRange> ranges = byRing.computeIfAbsent(range.ring(), first -> new TreeMap<>());
        EventRange union = range;
        for (EventRange other : overlapping(range)) {
            ranges.remove(other.last().cycles());
            union = union.joined(other);
        }
        ranges.put(union.last().cycles(), union);
    }

    /** In the order of time. */
    List<EventRange> overlapping(EventRange range) {
        List<EventRange> found = new ArrayList<>();
        NavigableMap<Long, EventRange> ranges = byRing.get(range.ring());
        if (ranges != null) {
            for (EventRange other : ranges.tailMap(range.first().cycles()).values()) {
                if (other.first().cycles() > range.last().cycles()) {
                    break;
                }
                found.add(other);
            }
        }
        return found;
    }

    List<EventRange> all() {
        return byRing.values().stream()
                .flatMap(ranges -> ranges.values().stream())
                .toList();
    }

    /** Forgets all but the last range of each ring. */
    void keepLatest() {
        byRing.values().forEach(ranges -> ranges.headMap(ranges.lastKey()).clear());
    }
}

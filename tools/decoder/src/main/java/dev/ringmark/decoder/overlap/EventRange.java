package dev.ringmark.decoder.overlap;

import java.util.ArrayList;
import java.util.List;

/** A run of one ring's events. If both ends have one time, they are equal. */
record EventRange(long ring, RangeEnd first, RangeEnd last) {
    boolean holds(long cycles, long threadId) {
        return (cycles > first.cycles() && cycles < last.cycles())
                || (cycles == first.cycles() && first.includes(threadId))
                || (cycles == last.cycles() && last.includes(threadId));
    }

    /** The union with a range that overlaps it. */
    EventRange joined(EventRange other) {
        RangeEnd earliest = first.cycles() < other.first.cycles() ? first : other.first;
        RangeEnd latest = last.cycles() > other.last.cycles() ? last : other.last;
        return new EventRange(
                ring,
                first.cycles() == other.first.cycles() ? first.union(other.first) : earliest,
                last.cycles() == other.last.cycles() ? last.union(other.last) : latest);
    }

    /** The parts before, between and after the ranges, which overlap it and are in order. */
    List<EventRange> without(List<EventRange> others) {
        List<EventRange> parts = new ArrayList<>();
        RangeEnd start = first;
        for (EventRange other : others) {
            RangeEnd before = other.first.complement();
            addPart(start, before.cycles() == last.cycles() ? before.intersection(last) : before, parts);
            RangeEnd after = other.last.complement();
            start = after.cycles() == start.cycles() ? after.intersection(start) : after;
        }
        addPart(start, last, parts);
        return parts;
    }

    private void addPart(RangeEnd from, RangeEnd to, List<EventRange> parts) {
        if (from.cycles() < to.cycles()) {
            parts.add(new EventRange(ring, from, to));
        } else if (from.cycles() == to.cycles() && !from.intersection(to).isEmpty()) {
            parts.add(new EventRange(ring, from.intersection(to), from.intersection(to)));
        }
    }
}

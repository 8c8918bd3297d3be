package dev.ringmark.analysis.report;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Stretches of time on some threads. */
final class ThreadTimes {
    /** From each stretch's start to its end. They do not overlap. */
    private final Map<TracedThread.Key, TreeMap<Long, Long>> byThread = new HashMap<>();

    /** Takes those of a thread in the order of their starts. */
    void append(TracedThread.Key thread, long fromNs, long toNs) {
        TreeMap<Long, Long> stretches = byThread.computeIfAbsent(thread, first -> new TreeMap<>());
        Map.Entry<Long, Long> last = stretches.lastEntry();
        stretches.merge(last != null && last.getValue() >= fromNs ? last.getKey() : fromNs, toNs, Math::max);
    }

    boolean has(TracedThread.Key thread) {
        return byThread.containsKey(thread);
    }

    boolean overlaps(TracedThread.Key thread, long fromNs, long toNs) {
        TreeMap<Long, Long> stretches = byThread.get(thread);
        Map.Entry<Long, Long> last = stretches == null ? null : stretches.floorEntry(toNs);
        return last != null && last.getValue() >= fromNs;
    }
}

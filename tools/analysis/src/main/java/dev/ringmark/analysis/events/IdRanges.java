package dev.ringmark.analysis.events;

import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** A set of thread ids that events give as in {@code 1,9-12}. */
public final class IdRanges {
    private static final Pattern RANGE = Pattern.compile("(\\d{1,18})(?:-(\\d{1,18}))?");

    /** From each range's first id to its last. */
    private final TreeMap<Long, Long> ranges = new TreeMap<>();

    public void add(String text) {
        RANGE.matcher(text)
                .results()
                .forEach(range -> add(
                        Long.parseLong(range.group(1)), Long.parseLong(range.group(range.group(2) == null ? 1 : 2))));
    }

    public boolean contains(long id) {
        Map.Entry<Long, Long> range = ranges.floorEntry(id);
        return range != null && range.getValue() >= id;
    }

    private void add(long first, long last) {
        Map.Entry<Long, Long> before = ranges.floorEntry(first);
        long from = before != null && before.getValue() >= first - 1 ? before.getKey() : first;
        SortedMap<Long, Long> joined = ranges.subMap(from, Math.max(from, last + 1));
        long to = joined.values().stream().reduce(last, Math::max);
        joined.clear();
        ranges.put(from, to);
    }
}

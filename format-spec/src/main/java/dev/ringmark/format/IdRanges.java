package dev.ringmark.format;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** A set of thread ids that events give as in {@code 1,9-12}. */
public final class IdRanges {
    private static final Pattern RANGE = Pattern.compile("(\\d{1,18})(?:-(\\d{1,18}))?");

    /** Two ids of ten digits, with their separators: a range, or what one id can add by splitting a range. */
    public static final int MAX_RANGE_CHARS = 22;

    /** From each range's first id to its last. */
    private final TreeMap<Long, Long> ranges = new TreeMap<>();

    /** Writes 32-bit ids in as many texts as it takes for each to fit a field, and so in none if there are no ids. */
    public static List<String> format(LongStream ids) {
        long[] sorted = ids.sorted().toArray();
        List<String> texts = new ArrayList<>();
        StringBuilder text = new StringBuilder();
        int next = 0;
        while (next < sorted.length) {
            long first = sorted[next];
            long last = first;
            while (next < sorted.length && sorted[next] <= last + 1) {
                last = sorted[next++];
            }
            text.append(text.isEmpty() ? "" : ",").append(first).append(last == first ? "" : "-" + last);
            if (next == sorted.length || text.length() + MAX_RANGE_CHARS > TextLayout.MAX_BYTES) {
                texts.add(text.toString());
                text.setLength(0);
            }
        }
        return texts;
    }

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

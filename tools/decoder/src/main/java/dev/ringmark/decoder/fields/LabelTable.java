package dev.ringmark.decoder.fields;

import dev.ringmark.decoder.model.Type.Label;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** Finds the first of some labels that covers a value, by a binary search. */
public final class LabelTable {
    static final int NONE = -1;

    public final List<Label> labels;

    /** XORed with values, so that a signed comparison gives the unsigned order. */
    private final long flip;

    /** The values from each start to the next have one label. The first start is the least value. */
    private final long[] starts;

    private final int[] indexes;

    public LabelTable(List<Label> labels, boolean signed) {
        this.labels = labels;
        flip = signed ? 0 : Long.MIN_VALUE;
        NavigableMap<Long, Integer> ranges = new TreeMap<>(Map.of(Long.MIN_VALUE, NONE));
        // Backwards, so that an earlier label overwrites a later one.
        for (int i = labels.size() - 1; i >= 0; i--) {
            long first = labels.get(i).first() ^ flip;
            long last = labels.get(i).last() ^ flip;
            if (last != Long.MAX_VALUE) {
                ranges.put(
                        last + 1,
                        Objects.requireNonNull(ranges.floorEntry(last + 1)).getValue());
            }
            ranges.subMap(first, true, last, true).clear();
            ranges.put(first, i);
        }
        starts = new long[ranges.size()];
        indexes = new int[ranges.size()];
        int at = 0;
        for (Map.Entry<Long, Integer> range : ranges.entrySet()) {
            starts[at] = range.getKey();
            indexes[at++] = range.getValue();
        }
    }

    /** The label's position among {@link #labels}, or {@link #NONE}. */
    int indexOf(long value) {
        int found = Arrays.binarySearch(starts, value ^ flip);
        return indexes[found >= 0 ? found : -found - 2];
    }
}

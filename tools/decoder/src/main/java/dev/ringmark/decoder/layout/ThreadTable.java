package dev.ringmark.decoder.layout;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A map from thread or process ids to values: a hash table with primitive keys, to avoid boxing. */
public final class ThreadTable<V> {
    private long[] ids = new long[4];
    private @Nullable Object[] values = new Object[ids.length];
    private int size;

    @SuppressWarnings("unchecked")
    public // Only put stores anything.
    @Nullable V get(long id) {
        return (V) values[indexOf(id)];
    }

    public void put(long id, V value) {
        int index = indexOf(id);
        size += values[index] == null ? 1 : 0;
        ids[index] = id;
        values[index] = value;
        if (2 * size > ids.length) {
            grow();
        }
    }

    public int size() {
        return size;
    }

    public void clear() {
        if (size > 0) {
            Arrays.fill(values, null);
            size = 0;
        }
    }

    private int indexOf(long id) {
        int mask = ids.length - 1;
        int index = (int) ((id * 0x9E3779B97F4A7C15L) >>> 32) & mask;
        while (values[index] != null && ids[index] != id) {
            index = (index + 1) & mask;
        }
        return index;
    }

    private void grow() {
        long[] oldIds = ids;
        @Nullable Object[] oldValues = values;
        ids = new long[2 * oldIds.length];
        values = new Object[ids.length];
        for (int i = 0; i < oldIds.length; i++) {
            if (oldValues[i] != null) {
                int index = indexOf(oldIds[i]);
                ids[index] = oldIds[i];
                values[index] = oldValues[i];
            }
        }
    }
}

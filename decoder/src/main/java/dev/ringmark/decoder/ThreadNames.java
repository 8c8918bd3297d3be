package dev.ringmark.decoder;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The names that one packet has given to threads so far: a hash table that boxes nothing. */
final class ThreadNames {
    /** Far more than fit in a packet of 64 KiB; it bounds what a huge one can take. */
    private static final int MAX_THREADS = 1 << 18;

    private long[] ids = new long[4];
    private @Nullable String[] names = new String[ids.length];
    private int size;

    @Nullable
    String get(long id) {
        return names[indexOf(id)];
    }

    void put(long id, String name) {
        int index = indexOf(id);
        if (names[index] == null && ++size > MAX_THREADS) {
            throw new StreamException("the packet names more threads than the limit of " + MAX_THREADS);
        }
        ids[index] = id;
        names[index] = name;
        if (2 * size > ids.length) {
            grow();
        }
    }

    void clear() {
        if (size > 0) {
            Arrays.fill(names, null);
            size = 0;
        }
    }

    private int indexOf(long id) {
        int mask = ids.length - 1;
        int index = (int) ((id * 0x9E3779B97F4A7C15L) >>> 32) & mask;
        while (names[index] != null && ids[index] != id) {
            index = (index + 1) & mask;
        }
        return index;
    }

    private void grow() {
        long[] oldIds = ids;
        @Nullable String[] oldNames = names;
        ids = new long[2 * oldIds.length];
        names = new String[ids.length];
        for (int i = 0; i < oldIds.length; i++) {
            if (oldNames[i] != null) {
                int index = indexOf(oldIds[i]);
                ids[index] = oldIds[i];
                names[index] = oldNames[i];
            }
        }
    }
}

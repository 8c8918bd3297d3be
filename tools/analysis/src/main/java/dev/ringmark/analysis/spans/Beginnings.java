package dev.ringmark.analysis.spans;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Values by span id, the oldest first. Most spans end soon, so the latest few are kept apart, with no hashing. */
final class Beginnings<T> {
    private static final int MAX_LATEST = 32;

    private final Map<Long, T> older = new LinkedHashMap<>();
    private final long[] latestIds = new long[MAX_LATEST];
    private final List<T> latest = new ArrayList<>(MAX_LATEST);

    /** Returns the previous value for that id. */
    @Nullable
    T put(long id, T value) {
        T replaced = remove(id);
        if (latest.size() == MAX_LATEST) {
            long oldestId = latestIds[0];
            older.put(oldestId, removeLatest(0));
        }
        latestIds[latest.size()] = id;
        latest.add(value);
        return replaced;
    }

    @Nullable
    T remove(long id) {
        for (int i = latest.size() - 1; i >= 0; i--) {
            if (latestIds[i] == id) {
                return removeLatest(i);
            }
        }
        return older.isEmpty() ? null : older.remove(id);
    }

    T removeOldest() {
        return older.isEmpty() ? removeLatest(0) : SpanPairs.removeOldest(older.values());
    }

    int size() {
        return older.size() + latest.size();
    }

    List<T> values() {
        List<T> all = new ArrayList<>(older.values());
        all.addAll(latest);
        return List.copyOf(all);
    }

    private T removeLatest(int index) {
        for (int i = index + 1; i < latest.size(); i++) {
            latestIds[i - 1] = latestIds[i];
        }
        return latest.remove(index);
    }
}

package dev.ringmark.analysis;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Something kept for each of a cursor's definitions or processes, of which more may appear at any time. */
public final class ByIndex<K, V> {
    private final Function<K, V> maker;
    private final List<@Nullable V> values = new ArrayList<>();

    public ByIndex(Function<K, V> maker) {
        this.maker = maker;
    }

    public V get(int index, K key) {
        V value = index < values.size() ? values.get(index) : null;
        return value != null ? value : make(index, key);
    }

    private V make(int index, K key) {
        while (values.size() <= index) {
            values.add(null);
        }
        V value = maker.apply(key);
        values.set(index, value);
        return value;
    }
}

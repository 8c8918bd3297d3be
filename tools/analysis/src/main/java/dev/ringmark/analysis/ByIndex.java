package dev.ringmark.analysis;

import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A lazily computed value for each of a cursor's definitions or processes, of which more may appear at any time. */
public final class ByIndex<K, V> {
    private final Function<K, V> maker;
    private @Nullable Object[] values = new Object[0];

    public ByIndex(Function<K, V> maker) {
        this.maker = maker;
    }

    @SuppressWarnings("unchecked") // Only the maker's results are stored.
    public V get(int index, K key) {
        Object value = index < values.length ? values[index] : null;
        return value != null ? (V) value : make(index, key);
    }

    private V make(int index, K key) {
        V value = maker.apply(key);
        if (index >= values.length) {
            values = Arrays.copyOf(values, 2 * index + 1);
        }
        values[index] = value;
        return value;
    }
}

package dev.ringmark.agent.auto;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A concurrent map of bounded size that neither keeps its keys alive nor calls their methods. A value must not refer to its key. */
@SuppressWarnings("ReferenceEquality")
public final class WeakIdentityMap<V> {
    private static final class Key extends WeakReference<Object> {
        private final int hash;

        Key(Object referent, ReferenceQueue<Object> queue) {
            super(referent, queue);
            hash = System.identityHashCode(referent);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            Object referent = get();
            return this == other || (referent != null && other instanceof Key key && key.refersTo(referent));
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    /** Finds a key without making a weak reference. The map calls {@code equals} on what it is given. */
    private record Lookup(Object referent) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key key && key.refersTo(referent);
        }

        @Override
        public int hashCode() {
            return System.identityHashCode(referent);
        }
    }

    private final ConcurrentHashMap<Object, V> entries = new ConcurrentHashMap<>();
    private final ReferenceQueue<Object> collected = new ReferenceQueue<>();
    private final int maxSize;

    WeakIdentityMap(int maxSize) {
        this.maxSize = maxSize;
    }

    /** Returns false if the map is full. */
    public boolean put(Object key, V value) {
        if (entries.size() >= maxSize) {
            return entries.replace(new Lookup(key), value) != null;
        }
        entries.put(new Key(key, collected), value);
        return true;
    }

    public @Nullable V get(@Nullable Object key) {
        // An object's first identity hash costs a call into the JVM.
        return key == null || entries.isEmpty() ? null : entries.get(new Lookup(key));
    }

    public @Nullable V remove(@Nullable Object key) {
        return key == null || entries.isEmpty() ? null : entries.remove(new Lookup(key));
    }

    /** On the control thread, since polling the queue takes a lock. */
    void expunge() {
        for (Reference<?> key = collected.poll(); key != null; key = collected.poll()) {
            entries.remove(key);
        }
    }
}

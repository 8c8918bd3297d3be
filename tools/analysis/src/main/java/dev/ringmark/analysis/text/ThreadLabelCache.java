package dev.ringmark.analysis.text;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Keeps the encoded labels of recent threads, so that they are not escaped again for each event. */
public final class ThreadLabelCache {
    public interface Renderer {
        String render(long id, @Nullable String name);
    }

    private static final int ENTRIES = 1024;

    private final Renderer renderer;
    private final long[] ids = new long[ENTRIES];
    private final @Nullable String[] names = new String[ENTRIES];
    private final Literal[] labels = new Literal[ENTRIES];

    public ThreadLabelCache(Renderer renderer) {
        this.renderer = renderer;
    }

    public Literal get(long id, @Nullable String name) {
        // Different processes reuse thread ids, so the name is part of the hash.
        int index = (Long.hashCode(id) + 31 * Objects.hashCode(name)) & (ENTRIES - 1);
        if (labels[index] == null || ids[index] != id || !Objects.equals(names[index], name)) {
            ids[index] = id;
            names[index] = name;
            labels[index] = Literal.of(renderer.render(id, name));
        }
        return labels[index];
    }
}

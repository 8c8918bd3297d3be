package dev.ringmark.decoder.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where CTF 2 finds a length or a selector. The path starts at the root of a scope or, without one, that many {@code
 * parents} above the structure that holds the dependent field.
 */
public record FieldLocation(@Nullable Scope origin, int parents, List<String> path) {
    @Override
    public String toString() {
        return "../".repeat(parents) + String.join("/", path);
    }
}

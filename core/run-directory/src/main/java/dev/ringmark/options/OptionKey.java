package dev.ringmark.options;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A recording option. One name is its flag, its key in files and, after {@code RINGMARK_}, its environment variable.
 */
public enum OptionKey {
    EVENTS(","),
    LEVEL(null),
    FILTER(null),
    THRESHOLD(","),
    SAMPLE(","),
    RATE_LIMIT(","),
    CONTEXT(null),
    STACK(","),
    OMIT(","),
    AUTO(","),
    PROPAGATE(null),
    METHOD(";"),
    MAX_METHODS(null),
    JVM(","),
    KERNEL(null),
    CLOCK(null),
    BUFFERS(null),
    BUFFER_SIZE(null),
    WHEN_FULL(null),
    TRIGGER(";"),
    TRIGGER_INTERVAL(null),
    COMPRESS(null),
    ROTATE_SIZE(null),
    ROTATE_EVERY(null),
    MAX_SIZE(null),
    MAX_AGE(null),
    MIN_FREE(null);

    private final @Nullable String separator;

    OptionKey(@Nullable String separator) {
        this.separator = separator;
    }

    /** As in {@code buffer-size}. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The separator between its items, or null if it is not a list. */
    public @Nullable String separator() {
        return separator;
    }
}

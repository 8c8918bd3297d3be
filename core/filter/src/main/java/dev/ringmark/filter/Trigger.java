package dev.ringmark.filter;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What makes a flight recorder take a snapshot: {@code PATTERN [over DURATION] [if FILTER]}.
 *
 * @param overNs the duration that a span must exceed, or {@link #ANY_EVENT}
 */
public record Trigger(String pattern, long overNs, @Nullable Filter filter) {
    public static final long ANY_EVENT = -1;

    /** Reads triggers separated by semicolons, or throws as {@link Filter#parse} does. */
    public static List<Trigger> parseAll(String text) {
        return new FilterParser(text, "trigger").triggers();
    }

    public boolean watches(String eventName) {
        return Glob.of(pattern).matches(eventName);
    }
}

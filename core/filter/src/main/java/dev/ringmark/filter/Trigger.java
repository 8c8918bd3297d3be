package dev.ringmark.filter;

import dev.ringmark.format.EventType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What makes a flight recorder take a snapshot: {@code PATTERN [over DURATION] [if FILTER]}.
 *
 * @param overNs the duration that a span or an event of the JVM must exceed, or {@link #ANY_EVENT}
 */
public record Trigger(String pattern, long overNs, @Nullable Filter filter) {
    public static final long ANY_EVENT = -1;

    /** Reads triggers separated by semicolons, or throws as {@link Filter#parse} does. */
    public static List<Trigger> parseAll(String text) {
        return new FilterParser(text, "trigger").triggers();
    }

    /** The text of each trigger that {@link #parseAll} gives. A semicolon in quotes separates none. */
    public static List<String> split(String text) {
        return new FilterParser(text, "trigger").triggerTexts();
    }

    public boolean watches(String eventName) {
        return Glob.of(pattern).matches(eventName);
    }

    /**
     * The JVM's events are instants with their duration in a field, so for them {@code over} becomes a condition on
     * that. A pattern like {@code *} stays with spans, or every idle thread's park would fire it.
     */
    public Trigger appliedTo(EventType type) {
        if (overNs == ANY_EVENT
                || !type.name().startsWith("jvm:")
                || pattern.chars().noneMatch(Character::isLetter)) {
            return this;
        }
        // The duration of jvm:throttle is only the time between two polls.
        String field = type.name().equals("jvm:throttle") ? "throttled" : "duration";
        Filter over = Filter.parse(field + " > " + overNs + "ns");
        return over.reads(type.fields())
                ? new Trigger(pattern, ANY_EVENT, filter == null ? over : new Filter.Junction(true, over, filter))
                : this;
    }
}

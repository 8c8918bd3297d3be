package dev.ringmark;

import java.time.Duration;

/**
 * An optional property of a marker or tracepoint, passed to {@code define}: a {@link Level}, or one of those below.
 *
 * <pre>{@code
 * Marker.define("db:query", "table %s size %d", Level.DEBUG, description("One SQL query"), unit("size", "bytes"));
 * }</pre>
 */
public sealed interface Attribute permits Level, GivenAttribute {
    /** What the event means, in up to 1024 characters. */
    static Attribute description(String text) {
        return new GivenAttribute.Description(text);
    }

    /** The unit of the field with that name, such as {@code bytes} or {@code ms}, in up to 32 characters. */
    static Attribute unit(String field, String unit) {
        return new GivenAttribute.Unit(field, unit);
    }

    /** Only spans that last at least this long are written, each as one event. A recording may override it. */
    static Attribute threshold(Duration least) {
        return new GivenAttribute.Threshold(least);
    }

    /** The values that a marker's spans take in {@code Span.end}, as a format such as {@code "status %d route %s"}. */
    static Attribute result(String format) {
        return new GivenAttribute.Result(format, null);
    }

    /** The record that a tracepoint's spans take in {@code Span.end}. */
    static Attribute result(Class<? extends Record> type) {
        return new GivenAttribute.Result(null, type);
    }
}

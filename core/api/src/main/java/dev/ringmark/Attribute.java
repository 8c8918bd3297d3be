package dev.ringmark;

import java.time.Duration;
import java.util.Arrays;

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

    /**
     * The fields whose values tell the operations of its spans apart, such as a route or a statement. They may be of the
     * result. The tools compare a span only with others of its operation, so choose fields that have few distinct values.
     */
    static Attribute operation(String... fields) {
        return new GivenAttribute.Operation(fields == null ? null : Arrays.asList(fields.clone()));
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

package dev.ringmark.decoder;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What events of one kind have in common. A cursor gives the same instance for an event with and without its thread's
 * name, and for equal definitions in different traces. Each part of a span has a definition of its own.
 *
 * @param index numbers one cursor's definitions from 0, so that callers can keep their own data in an array
 * @param format the marker's format string, or the empty string
 * @param fields without a span's id, duration and failure, which the cursor gives; those of its result come last
 * @param context what another tracer recorded beside the fields, but for the ids and names of process and thread
 * @param level null if the trace is not Ringmark's, or does not say
 * @param description the empty string if it has none
 * @param spanPart null for an instant
 * @param thresholdNs shorter spans were left out; 0 if none were
 * @param resultFields how many of the last fields were added at the span's end. An end event has only these.
 * @param resultFormat the marker's format string for those, or the empty string
 * @param operation the names of the fields whose values tell a span's operations apart. They may be of either of its events.
 */
public record EventDefinition(
        int index,
        String name,
        String format,
        List<Field> fields,
        List<Field> context,
        @Nullable EventLevel level,
        String description,
        @Nullable SpanPart spanPart,
        long thresholdNs,
        int resultFields,
        String resultFormat,
        List<String> operation) {
    /** Creates a definition without result fields or an operation. */
    public EventDefinition(
            int index,
            String name,
            String format,
            List<Field> fields,
            List<Field> context,
            @Nullable EventLevel level,
            String description,
            @Nullable SpanPart spanPart,
            long thresholdNs) {
        this(index, name, format, fields, context, level, description, spanPart, thresholdNs, 0, "", List.of());
    }

    /**
     * One value of an event or of a structure.
     *
     * @param unit the empty string if it has none
     */
    public record Field(String name, ValueType type, String unit) {}
}

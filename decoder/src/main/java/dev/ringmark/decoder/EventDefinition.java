package dev.ringmark.decoder;

import dev.ringmark.format.EventLevel;
import dev.ringmark.format.SpanPart;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What events of one kind have in common. A cursor gives the same instance for an event with and without its thread's
 * name, and for equal definitions in different traces. Each part of a span has a definition of its own.
 *
 * @param index counts one cursor's definitions from 0, so that callers can keep their own data in an array
 * @param format the marker's format string, or the empty string
 * @param fields without a span's id, duration and failure, which the cursor gives
 * @param level null if the trace is not Ringmark's, or does not say
 * @param description the empty string if it has none
 * @param spanPart null for an instant
 * @param thresholdNs shorter spans were left out; 0 if none were
 */
public record EventDefinition(
        int index,
        String name,
        String format,
        List<Field> fields,
        @Nullable EventLevel level,
        String description,
        @Nullable SpanPart spanPart,
        long thresholdNs) {
    /**
     * One of the event's values.
     *
     * @param bits the stored size of a number or boolean, otherwise 0
     * @param unit the empty string if it has none
     */
    public record Field(String name, Kind kind, int bits, String unit) {
        Field(String name, Kind kind, int bits) {
            this(name, kind, bits, "");
        }
    }

    public enum Kind {
        INTEGER,
        REAL,
        BOOLEAN,
        TEXT,
        /** An enumeration, structure, array or variant, which includes all values but text that may be null. */
        OTHER
    }
}

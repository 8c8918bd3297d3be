package dev.ringmark.decoder;

import java.util.List;

/**
 * What events of one kind have in common. A cursor gives the same instance for both ids of a Ringmark type, and for
 * equal definitions in different traces.
 *
 * @param index counts one cursor's definitions from 0, so that callers can keep their own data in an array
 * @param format the marker's format string, or the empty string
 */
public record EventDefinition(int index, String name, String format, List<Field> fields) {
    /**
     * One of the event's values.
     *
     * @param bits the stored size of a number or boolean, otherwise 0
     */
    public record Field(String name, Kind kind, int bits) {}

    public enum Kind {
        INTEGER,
        REAL,
        BOOLEAN,
        TEXT,
        /** An enumeration, structure, array or variant. */
        OTHER
    }
}

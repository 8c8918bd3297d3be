package dev.ringmark.probe;

import dev.ringmark.Level;
import java.util.List;

/** What the events of one marker or tracepoint share: one object for each definition. Only Ringmark implements this. */
public interface EventInfo {
    String name();

    Level level();

    /** Empty if it has none. */
    String description();

    /** The fields that a recording would store, in order. */
    List<Field> fields();

    /** One of an event's values. */
    interface Field {
        /** As in a trace. */
        String name();

        /**
         * The class of its values: {@code Long} for every integer; {@code Float}, {@code Double}, {@code Boolean};
         * {@code String} for text, a character or an enum; {@code UUID}, {@code Instant}, {@code Duration}; an array of
         * primitives; or {@code Map} for a nested record.
         */
        Class<?> type();

        /** Empty if it has none. */
        String unit();
    }
}

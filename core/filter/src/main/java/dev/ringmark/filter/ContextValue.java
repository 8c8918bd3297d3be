package dev.ringmark.filter;

import dev.ringmark.format.FieldType;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a filter can ask of any event, under a name that starts with {@code $}. */
public enum ContextValue {
    /** The event's name. */
    NAME,
    /** The thread's name. */
    THREAD,
    /** The thread's id. */
    TID,
    /** The request's id, or null outside any. */
    TRACE_ID;

    public static @Nullable ContextValue named(String name) {
        for (ContextValue value : values()) {
            if (value.label().equals(name)) {
                return value;
            }
        }
        return null;
    }

    public String label() {
        return "$" + name().toLowerCase(Locale.ROOT);
    }

    FieldType type() {
        return this == TID ? new FieldType.Int(Long.BYTES, true, false, 10) : FieldType.TEXT;
    }
}

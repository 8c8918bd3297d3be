package dev.ringmark.decoder;

import java.util.Locale;

/** Which of a span's events one is. */
public enum SpanPart {
    /** Carries the span's id and fields. */
    BEGIN,
    /** Carries the span's id, duration and failure, and the fields of its result. */
    END,
    /** A single event that carries the values of both, and replaces them. */
    WHOLE;

    /** The name in lower case, as the commands show it. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}

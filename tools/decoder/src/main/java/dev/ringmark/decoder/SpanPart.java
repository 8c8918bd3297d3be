package dev.ringmark.decoder;

import java.util.Locale;

/** Which of a span's events one is. */
public enum SpanPart {
    /** It has the span's id and fields. */
    BEGIN,
    /** It has the span's id, duration and failure, and the fields of its result. */
    END,
    /** It has all of those, and stands in place of the other two. */
    WHOLE;

    /** The name in lower case, as the commands show it. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}

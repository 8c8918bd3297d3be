package dev.ringmark.rundir;

import java.io.IOException;
import java.util.Locale;

/**
 * What a service or its agent has to say to whoever records. It replaces the earlier note on its topic.
 *
 * @param text empty to withdraw that one
 */
public record ServiceNote(Kind kind, String topic, String text) {
    static final String KEY = "note";

    /** When a note is worth showing. */
    public enum Kind {
        /** To someone who is watching. */
        PROGRESS,
        /** At once. */
        WARNING,
        /** A class that loads later may settle it, so not while a program is starting. */
        DOUBT,
        /** Never. It ends a doubt, also that of other JVMs in the same recording. */
        SETTLED
    }

    /** Says that a pattern of {@code omit} has left something out, of which the declarations show no trace. */
    public static ServiceNote ofOmission(String pattern) {
        return new ServiceNote(Kind.SETTLED, "omit " + pattern, "matched");
    }

    static ServiceNote from(KeyValues entry) throws IOException {
        String label = entry.text(KEY);
        Kind kind = Kind.WARNING;
        for (Kind known : Kind.values()) {
            kind = known.name().equalsIgnoreCase(label) ? known : kind;
        }
        return new ServiceNote(kind, entry.text("topic"), entry.text("text"));
    }

    KeyValues toEntry() {
        return new KeyValues()
                .with(KEY, kind.name().toLowerCase(Locale.ROOT))
                .with("topic", topic)
                .with("text", text);
    }
}

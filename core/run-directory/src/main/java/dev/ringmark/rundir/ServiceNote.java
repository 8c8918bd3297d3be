package dev.ringmark.rundir;

import java.io.IOException;
import java.util.Locale;

/**
 * A message from a service or its agent to whoever started the recording. It replaces the earlier note on its topic.
 *
 * @param text empty to withdraw the earlier note
 */
public record ServiceNote(Kind kind, String topic, String text) {
    static final String KEY = "note";

    /** When a note is shown. */
    public enum Kind {
        /** Only to someone who is watching. */
        PROGRESS,
        /** At once. */
        WARNING,
        /** Not while a program is starting, since a class that loads later may resolve it. */
        DOUBT,
        /** Never. It cancels a {@link #DOUBT} on its topic, also from other JVMs in the same recording. */
        SETTLED
    }

    /** Says that an {@code omit} pattern matched a field, which cannot be seen from the stored types. */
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

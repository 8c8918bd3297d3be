package dev.ringmark.analysis.text;

import org.jspecify.annotations.Nullable;

/** Keeps recent names and labels as JSON strings, so that they are not escaped again for each event. */
final class JsonStringCache {
    private static final int ENTRIES = 256;
    private static final int MAX_KEPT_CHARS = 1024;

    private final @Nullable String[] texts = new String[ENTRIES];
    private final Literal[] encoded = new Literal[ENTRIES];

    /** With its quotes. */
    Literal get(String text) {
        int index = text.hashCode() & (ENTRIES - 1);
        if (text.equals(texts[index])) {
            return encoded[index];
        }
        Literal json = Literal.of(Escapes.jsonString(text));
        if (text.length() <= MAX_KEPT_CHARS) {
            texts[index] = text;
            encoded[index] = json;
        }
        return json;
    }
}

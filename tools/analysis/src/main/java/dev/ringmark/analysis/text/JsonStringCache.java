package dev.ringmark.analysis.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/** Keeps recent names and labels as JSON strings, so that they are not escaped again for each event. */
final class JsonStringCache {
    private static final int ENTRIES = 256;
    private static final int MAX_KEPT_CHARS = 1024;

    private final @Nullable String[] texts = new String[ENTRIES];
    private final byte[][] encoded = new byte[ENTRIES][];

    /** With its quotes, in UTF-8. */
    byte[] get(String text) {
        int index = text.hashCode() & (ENTRIES - 1);
        if (text.equals(texts[index])) {
            return encoded[index];
        }
        byte[] json = Escapes.jsonString(text).getBytes(UTF_8);
        if (text.length() <= MAX_KEPT_CHARS) {
            texts[index] = text;
            encoded[index] = json;
        }
        return json;
    }
}

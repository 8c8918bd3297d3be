package dev.ringmark.analysis.text;

import java.io.OutputStream;
import java.util.Arrays;

/** Formats one JSON value at a time, as {@code print} does. */
public final class JsonText {
    private final LineBuffer line = new LineBuffer(OutputStream.nullOutputStream());
    private final JsonValues values = new JsonValues(line);

    public JsonValues values() {
        return values;
    }

    /** Returns the UTF-8 of what {@link #values} was given, and starts afresh. */
    public byte[] take() {
        byte[] text = Arrays.copyOf(line.array(), line.size());
        line.clear();
        values.reset();
        return text;
    }
}

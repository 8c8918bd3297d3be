package dev.ringmark.analysis.text;

import java.io.OutputStream;
import java.util.Arrays;

/** Makes one JSON value at a time, as {@code print} spells it. */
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

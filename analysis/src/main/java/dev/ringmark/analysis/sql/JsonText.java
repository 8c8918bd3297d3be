package dev.ringmark.analysis.sql;

import dev.ringmark.analysis.text.JsonValues;
import dev.ringmark.analysis.text.LineBuffer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Makes one JSON value at a time, as {@code print} spells it. */
public final class JsonText {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final LineBuffer line = new LineBuffer(bytes);
    private final JsonValues values = new JsonValues(line);

    public JsonValues values() {
        return values;
    }

    /** Returns the UTF-8 of what {@link #values} was given, and starts afresh. */
    public byte[] take() {
        try {
            line.flush();
        } catch (IOException e) {
            throw new UncheckedIOException("writing to memory failed", e);
        }
        byte[] text = bytes.toByteArray();
        bytes.reset();
        values.reset();
        return text;
    }
}

package dev.ringmark.analysis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.analysis.MarkerTemplate.Slot;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.ValueVisitor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes an event's values through its format string, and those that it does not cover as {@code name=JSON}. */
final class TextValues implements ValueVisitor {
    private final LineBuffer line;
    private final JsonValues json;
    private List<Slot> slots = List.of();
    private byte[] textAfter = {};
    private int fieldsSeen;
    private int depth;

    /** How to show the value that comes next, or null if the format does not say. */
    private @Nullable Slot slot;

    TextValues(LineBuffer line) {
        this.line = line;
        json = new JsonValues(line);
    }

    void append(MarkerTemplate template, EventCursor cursor) {
        slots = template.slots;
        textAfter = template.textAfter;
        fieldsSeen = 0;
        cursor.visitFields(this);
        endFormatIfDone();
    }

    @Override
    public void name(String name) {
        if (depth > 0) {
            json.name(name);
            return;
        }
        endFormatIfDone();
        slot = fieldsSeen < slots.size() ? slots.get(fieldsSeen) : null;
        fieldsSeen++;
        if (slot != null) {
            line.bytes(slot.textBefore);
        } else {
            line.ascii(' ').ascii(name).ascii('=');
            json.reset();
        }
    }

    @Override
    public void integer(long value, boolean signed) {
        if (slot == null) {
            json.integer(value, signed);
        } else if (slot.plain || Character.toLowerCase(slot.conversion.letter()) == 'b') {
            // A boolean comes here only if it is neither 0 nor 1.
            line.decimal(value, signed);
        } else {
            line.text(Printf.integer(slot.conversion, value, signed, slot.bits));
        }
    }

    @Override
    public void binary32(float value) {
        if (slot == null) {
            json.binary32(value);
        } else {
            line.ascii(Printf.real(slot.conversion, value, true));
        }
    }

    @Override
    public void binary64(double value) {
        if (slot == null) {
            json.binary64(value);
        } else {
            line.ascii(Printf.real(slot.conversion, value, false));
        }
    }

    @Override
    public void bool(boolean value) {
        if (slot == null) {
            json.bool(value);
        } else {
            line.ascii(Printf.text(slot.conversion, Boolean.toString(value)));
        }
    }

    @Override
    public void label(String label) {
        json.label(label);
    }

    @Override
    public void text(byte[] bytes, int offset, int length) {
        if (slot == null) {
            json.text(bytes, offset, length);
        } else if (slot.plain) {
            Escapes.appendForTerminal(line, bytes, offset, length);
        } else {
            line.text(Printf.text(slot.conversion, new String(bytes, offset, length, UTF_8)));
        }
    }

    @Override
    public void nullText() {
        if (slot == null) {
            json.nullText();
        } else {
            line.ascii(Printf.text(slot.conversion, "null"));
        }
    }

    @Override
    public void beginStruct() {
        depth++;
        json.beginStruct();
    }

    @Override
    public void endStruct() {
        depth--;
        json.endStruct();
    }

    @Override
    public void beginArray() {
        depth++;
        json.beginArray();
    }

    @Override
    public void endArray() {
        depth--;
        json.endArray();
    }

    private void endFormatIfDone() {
        if (fieldsSeen == slots.size()) {
            line.bytes(textAfter);
        }
    }
}

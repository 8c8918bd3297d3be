package dev.ringmark.analysis.print;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.analysis.print.MarkerTemplate.Slot;
import dev.ringmark.analysis.text.Escapes;
import dev.ringmark.analysis.text.JsonValues;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.analysis.text.LineBuffer;
import dev.ringmark.analysis.text.SpellingVisitor;
import dev.ringmark.decoder.EventCursor;
import org.jspecify.annotations.Nullable;

/** Writes an event's values through its format string, and those that it does not cover as {@code name=value}. */
final class TextValues implements SpellingVisitor {
    private static final byte[] NO_TEXT = {};

    private final LineBuffer line;
    private final JsonValues json;
    private @Nullable Slot[] slots = {};
    private byte[][] textAfter = {};
    private byte[][] units = {};
    private byte[][] keys = {};
    private int[] hexBits = {};
    private byte[] unit = NO_TEXT;
    private int fieldsSeen;
    private int depth;
    private String lastName = "";
    private int lastStart;

    /** How to show the value that comes next, or null if the format does not say. */
    private @Nullable Slot slot;

    TextValues(LineBuffer line) {
        this.line = line;
        json = new JsonValues(line);
    }

    void appendFields(MarkerTemplate template, EventCursor cursor) {
        start(template);
        cursor.visitFields(this);
        endField();
    }

    void appendContext(MarkerTemplate template, EventCursor cursor) {
        start(template);
        cursor.visitContext(this);
    }

    /** Removes the last field from the line if it has that name, and returns whether it did. */
    boolean removeLast(String name) {
        if (lastName.equals(name)) {
            line.cutTo(lastStart);
        }
        return lastName.equals(name);
    }

    @Override
    public void name(String name) {
        if (depth > 0) {
            json.name(name);
            return;
        }
        endField();
        lastName = name;
        lastStart = line.size();
        slot = slots[fieldsSeen];
        unit = units[fieldsSeen++];
        if (slot != null) {
            line.bytes(slot.textBefore);
        } else {
            line.bytes(keys[fieldsSeen - 1]);
            json.reset();
        }
    }

    @Override
    public void integer(long value, boolean signed) {
        if (slot == null && hexBits[fieldsSeen - 1] > 0) {
            line.ascii("0x").shortHex(value & (-1L >>> (Long.SIZE - hexBits[fieldsSeen - 1])));
        } else if (slot == null) {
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
            binary64(value);
        }
    }

    @Override
    public void binary64(double value) {
        if (slot == null) {
            json.binary64(value);
        } else if (!RealDigits.appendFixed(line, value, slot.plainDecimals)) {
            line.ascii(Printf.real(slot.conversion, value));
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
    public void nullValue() {
        if (depth == 0) {
            unit = NO_TEXT;
        }
        if (slot == null) {
            json.nullValue();
        } else {
            line.ascii(Printf.nullValue(slot.conversion));
        }
    }

    @Override
    public void formatted(String plain) {
        if (depth > 0) {
            json.formatted(plain);
        } else {
            line.ascii(plain);
        }
    }

    @Override
    public void bytes(byte[] bytes, int offset, int length, long cut) {
        if (depth > 0) {
            json.bytes(bytes, offset, length, cut);
        } else {
            line.ascii("0x").hex(bytes, offset, length).text(Labels.cut(cut));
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
    public void endArray(long cut) {
        depth--;
        json.endArray(cut);
    }

    private void start(MarkerTemplate template) {
        slots = template.slots;
        textAfter = template.textAfter;
        units = template.units;
        keys = template.keys;
        hexBits = template.hexBits;
        unit = NO_TEXT;
        fieldsSeen = 0;
    }

    /** Writes what follows the previous value: its unit, and after a format's last one the rest of that format. */
    private void endField() {
        line.bytes(unit).bytes(textAfter[fieldsSeen]);
    }
}

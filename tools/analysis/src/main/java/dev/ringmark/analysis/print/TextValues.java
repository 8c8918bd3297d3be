package dev.ringmark.analysis.print;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.analysis.print.MarkerTemplate.Field;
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
    private final LineBuffer line;
    private final JsonValues json;
    private Field[] fields = {};
    private int fieldsSeen;
    private int depth;
    private int lastStart;
    private int hexBits;
    private boolean isNull;

    /** How to show the value that comes next, or null if the format does not say. */
    private @Nullable Slot slot;

    TextValues(LineBuffer line) {
        this.line = line;
        json = new JsonValues(line);
    }

    void appendFields(MarkerTemplate template, EventCursor cursor) {
        start(template);
        line.literal(template.leadingText);
        cursor.visitFields(this);
        endField();
    }

    void appendContext(MarkerTemplate template, EventCursor cursor) {
        start(template);
        cursor.visitContext(this);
    }

    /** Removes the last field from the line if it has that name, and returns whether it did. */
    boolean removeLast(String name) {
        boolean isLast = fieldsSeen > 0 && fields[fieldsSeen - 1].name.equals(name);
        if (isLast) {
            line.cutTo(lastStart);
        }
        return isLast;
    }

    @Override
    public void name(String name) {
        if (depth > 0) {
            json.name(name);
            return;
        }
        endField();
        Field field = fields[fieldsSeen++];
        lastStart = line.size();
        slot = field.slot;
        hexBits = field.hexBits;
        isNull = false;
        line.literal(field.textBefore);
        json.reset();
    }

    @Override
    public void integer(long value, boolean signed) {
        if (slot == null && hexBits > 0) {
            line.ascii('0').ascii('x').shortHex(value & (-1L >>> (Long.SIZE - hexBits)));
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
        isNull |= depth == 0;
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
        fields = template.shown;
        fieldsSeen = 0;
    }

    /** Writes what follows the previous value: its unit, and after a format's last one the rest of that format. */
    private void endField() {
        if (fieldsSeen == 0) {
            return;
        }
        Field field = fields[fieldsSeen - 1];
        if (!field.unit.isEmpty() && !isNull) {
            line.literal(field.unit);
        }
        if (!field.textAfter.isEmpty()) {
            line.literal(field.textAfter);
        }
    }
}

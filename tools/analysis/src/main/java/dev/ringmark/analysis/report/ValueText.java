package dev.ringmark.analysis.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.ringmark.analysis.ByIndex;
import dev.ringmark.analysis.events.LogEntry;
import dev.ringmark.analysis.text.Escapes;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.analysis.text.Reals;
import dev.ringmark.analysis.text.SpellingVisitor;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.ValueType;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Formats the fields and then the context of an event, each ended by a byte that never occurs in UTF-8. Every event
 * passes through here and few are kept, so escaping is left to {@link #forPage}.
 */
final class ValueText implements SpellingVisitor {
    private static final int MAX_FIELDS = 128;

    /** Past this, each further value is cut at {@link #MIN_VALUE_BYTES}. */
    private static final int EVENT_BYTES = 4200;

    private static final int MIN_VALUE_BYTES = 40;
    private static final int FAILURE_BYTES = 1000;
    private static final int MAX_DECIMAL_BYTES = 20;
    private static final byte END = (byte) 0xFF;
    private static final byte NOT_UTF8 = (byte) 0xFE;
    private static final byte[] ELLIPSIS = "…".getBytes(UTF_8);
    private static final byte[] NONE = {};

    private final byte[] text = new byte[EVENT_BYTES + MAX_FIELDS * (MIN_VALUE_BYTES + ELLIPSIS.length + 1)];
    private final byte[] digits = new byte[MAX_DECIMAL_BYTES];
    private final ByIndex<EventDefinition, List<EventDefinition.Field>> derived =
            new ByIndex<>(ValueText::derivedFields);
    private List<EventDefinition.Field> fields = List.of();
    private int nextField;
    private int fieldsSeen;
    private int size;
    private int limit;
    private int depth;
    private boolean cut;
    private boolean hex;
    private boolean needsComma;

    /** What comes before the event's own fields: a log's formatted message. */
    private static List<EventDefinition.Field> derivedFields(EventDefinition definition) {
        return LogEntry.isDefinedBy(definition) ? List.of(LogEntry.MESSAGE) : List.of();
    }

    byte[] valuesOf(EventCursor event) {
        EventDefinition definition = event.definition();
        size = 0;
        fieldsSeen = 0;
        List<EventDefinition.Field> message = derived.get(definition.index(), definition);
        if (!message.isEmpty()) {
            expect(message);
            name("message");
            label(LogEntry.read(event).message());
        }
        expect(definition.fields());
        event.visitFields(this);
        if (!definition.context().isEmpty()) {
            expect(definition.context());
            event.visitContext(this);
        }
        endValue();
        return size == 0 ? NONE : Arrays.copyOf(text, size);
    }

    /** The values of a span's beginning, if they are known, and then those of its end. */
    byte[] valuesAfter(byte @Nullable [] beginning, EventCursor end) {
        byte[] result = valuesOf(end);
        if (beginning == null) {
            return result;
        }
        byte[] both = Arrays.copyOf(beginning, beginning.length + result.length);
        System.arraycopy(result, 0, both, beginning.length, result.length);
        return both;
    }

    /** What {@link #valuesOf} gives values for. */
    static List<EventDefinition.Field> fieldsOf(EventDefinition definition) {
        return Stream.of(derivedFields(definition), definition.fields(), definition.context())
                .flatMap(List::stream)
                .limit(MAX_FIELDS)
                .toList();
    }

    /** Escaped, and in quotes. */
    String failureOf(EventCursor event) {
        size = 0;
        fieldsSeen = 1;
        beginValue(FAILURE_BYTES);
        event.visitSpanFailure(this);
        endValue();
        return forPage(Arrays.copyOf(text, size));
    }

    /** The escaped values, with tabs between them. */
    static String forPage(byte[] values) {
        StringJoiner joined = new StringJoiner("\t");
        int start = 0;
        for (int i = 0; i < values.length; i++) {
            if (values[i] == END) {
                joined.add(Escapes.forTerminal(new String(values, start, i - start, UTF_8)));
                start = i + 1;
            }
        }
        return joined.toString();
    }

    @Override
    public void name(String name) {
        if (depth > 0) {
            value(name + "=");
            needsComma = false;
            return;
        }
        endValue();
        beginValue(++fieldsSeen > MAX_FIELDS ? size : Math.max(EVENT_BYTES, size + MIN_VALUE_BYTES));
        hex = fields.get(nextField++).type() instanceof ValueType.Int integer && integer.base() == 16;
    }

    @Override
    public void integer(long value, boolean signed) {
        if (hex && (value >= 0 || !signed)) {
            value("0x" + Long.toHexString(value));
        } else if (value < 0 && !signed) {
            value(Long.toUnsignedString(value));
        } else if (separate()) {
            append(digits, 0, NumberOutput.outputLong(value, digits, 0));
        }
    }

    @Override
    public void binary32(float value) {
        value(Reals.shortest(value, true));
    }

    @Override
    public void binary64(double value) {
        value(Reals.shortest(value, false));
    }

    @Override
    public void bool(boolean value) {
        value(Boolean.toString(value));
    }

    @Override
    public void label(String label) {
        value(label);
    }

    @Override
    public void text(byte[] bytes, int offset, int length) {
        if (separate()) {
            append('"');
            int start = size;
            append(bytes, offset, length);
            for (int i = start; i < size; i++) {
                if (text[i] == END) {
                    text[i] = NOT_UTF8;
                }
            }
            append('"');
        }
    }

    @Override
    public void nullValue() {
        value("null");
    }

    @Override
    public void bytes(byte[] bytes, int offset, int length, long missing) {
        int end = offset + Math.min(length, EVENT_BYTES);
        value("0x" + HexFormat.of().formatHex(bytes, offset, end) + Labels.cut(missing));
    }

    @Override
    public void beginStruct() {
        open('{');
    }

    @Override
    public void endStruct() {
        close('}');
    }

    @Override
    public void beginArray() {
        open('[');
    }

    @Override
    public void endArray(long missing) {
        if (missing > 0) {
            value(Labels.cut(missing));
        }
        close(']');
    }

    private void expect(List<EventDefinition.Field> next) {
        fields = next;
        nextField = 0;
    }

    private void beginValue(int newLimit) {
        limit = newLimit;
        cut = false;
        needsComma = false;
    }

    private void endValue() {
        if (fieldsSeen == 0 || fieldsSeen > MAX_FIELDS) {
            return;
        }
        if (cut) {
            System.arraycopy(ELLIPSIS, 0, text, size, ELLIPSIS.length);
            size += ELLIPSIS.length;
        }
        text[size++] = END;
    }

    private void open(char bracket) {
        separate();
        append(bracket);
        depth++;
        needsComma = false;
    }

    private void close(char bracket) {
        append(bracket);
        depth--;
        needsComma = true;
    }

    private void value(String formatted) {
        if (separate()) {
            byte[] bytes = formatted.getBytes(UTF_8);
            append(bytes, 0, bytes.length);
        }
    }

    /** Returns whether there may be room for more. */
    private boolean separate() {
        if (needsComma) {
            append(',');
            append(' ');
        }
        needsComma = true;
        return !cut;
    }

    private void append(char ascii) {
        cut |= size >= limit;
        if (!cut) {
            text[size++] = (byte) ascii;
        }
    }

    private void append(byte[] bytes, int offset, int length) {
        int taken = cut ? 0 : Math.min(length, limit - size);
        while (taken > 0 && taken < length && (bytes[offset + taken] & 0xC0) == 0x80) {
            taken--; // Not in the middle of a character.
        }
        System.arraycopy(bytes, offset, text, size, taken);
        size += taken;
        cut |= taken < length;
    }
}

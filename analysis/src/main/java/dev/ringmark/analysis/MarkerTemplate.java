package dev.ringmark.analysis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.analysis.text.Escapes;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.EventLevel;
import dev.ringmark.decoder.ValueType;
import dev.ringmark.format.FieldType;
import dev.ringmark.format.marker.Conversion;
import dev.ringmark.format.marker.MarkerFormat;
import java.util.List;

/** One event definition's name, level, format string and units, escaped and encoded once. */
final class MarkerTemplate {
    /** How one field is shown, and the text before it. */
    static final class Slot {
        final byte[] textBefore;
        final Conversion conversion;
        final int bits;

        /** Whether the conversion is a bare {@code %d} or {@code %s}, which needs no formatting. */
        final boolean plain;

        /** The precision of a conversion such as {@code %.2f} with no flag or width, or {@link Conversion#NONE}. */
        final int plainDecimals;

        private Slot(String textBefore, Conversion conversion, int bits) {
            this.textBefore = encode(textBefore);
            this.conversion = conversion;
            this.bits = bits;
            boolean bare = conversion.flags().isEmpty() && conversion.width() == Conversion.NONE;
            plain = bare && conversion.precision() == Conversion.NONE && "dis".indexOf(conversion.letter()) >= 0;
            plainDecimals = bare && conversion.letter() == 'f' ? conversion.precision() : Conversion.NONE;
        }
    }

    private static final MarkerFormat NO_FORMAT = new MarkerFormat(List.of(), "");

    /** With the level, unless that is info. */
    final byte[] name;

    /** One for each of the first fields. Any fields after those are shown as {@code name=value}. */
    final Slot[] slots;

    final byte[] textAfter;

    /** For each field, a space and its unit, or nothing. */
    final byte[][] units;

    /** For each field, what comes before it if it has no slot. */
    final byte[][] keys;

    /** For each field, its size if it is an integer that is to be shown in hex, or 0. */
    final int[] hexBits;

    private MarkerTemplate(String title, MarkerFormat format, List<EventDefinition.Field> fields) {
        name = encode(title);
        slots = new Slot[format.conversions().size()];
        for (int i = 0; i < slots.length; i++) {
            Conversion conversion = format.conversions().get(i);
            int bits = fields.get(i).type() instanceof ValueType.Int integer ? integer.bits() : 0;
            slots[i] = new Slot((i == 0 ? " " : "") + conversion.textBefore(), conversion, bits);
        }
        String after = format.textAfter();
        textAfter = encode(slots.length > 0 ? after : after.isBlank() ? "" : " " + after);
        units = new byte[fields.size()][];
        keys = new byte[units.length][];
        hexBits = new int[units.length];
        for (int i = 0; i < units.length; i++) {
            keys[i] = encode(" " + fields.get(i).name() + "=");
            hexBits[i] =
                    fields.get(i).type() instanceof ValueType.Int integer && integer.base() == 16 ? integer.bits() : 0;
            String unit = fields.get(i).unit();
            units[i] = encode(unit.isEmpty() || startsWithWord(textAfter(format, i), unit) ? "" : " " + unit);
        }
    }

    static MarkerTemplate ofFields(EventDefinition definition) {
        EventLevel level = definition.level();
        String title =
                definition.name() + (level == null || level == EventLevel.INFO ? "" : " [" + level.label() + "]");
        return new MarkerTemplate(title, usableFormat(definition), definition.fields());
    }

    static MarkerTemplate ofContext(EventDefinition definition) {
        return new MarkerTemplate("", NO_FORMAT, definition.context());
    }

    private static String textAfter(MarkerFormat format, int field) {
        List<Conversion> conversions = format.conversions();
        if (field + 1 < conversions.size()) {
            return conversions.get(field + 1).textBefore();
        }
        return field < conversions.size() ? format.textAfter() : "";
    }

    /** A format such as {@code took %d ms} says the unit itself. */
    private static boolean startsWithWord(String text, String word) {
        String rest = text.stripLeading();
        return rest.startsWith(word)
                && (rest.length() == word.length() || !Character.isLetterOrDigit(rest.charAt(word.length())));
    }

    /** The format, if it parses and describes the fields that the event really starts with. */
    private static MarkerFormat usableFormat(EventDefinition definition) {
        MarkerFormat format;
        try {
            format = MarkerFormat.parse(definition.format());
        } catch (IllegalArgumentException e) {
            return NO_FORMAT;
        }
        List<Conversion> conversions = format.conversions();
        if (conversions.size() > definition.fields().size()) {
            return NO_FORMAT;
        }
        for (int i = 0; i < conversions.size(); i++) {
            EventDefinition.Field field = definition.fields().get(i);
            if (!field.name().equals(conversions.get(i).field().name())
                    || !isStoredAs(conversions.get(i).field().type(), field.type())) {
                return NO_FORMAT;
            }
        }
        return format;
    }

    private static boolean isStoredAs(FieldType type, ValueType stored) {
        if (type instanceof FieldType.Int) {
            return stored instanceof ValueType.Int;
        }
        if (type instanceof FieldType.Real) {
            return stored instanceof ValueType.Real;
        }
        return stored == (type instanceof FieldType.Bool ? ValueType.Simple.BOOLEAN : ValueType.Simple.TEXT);
    }

    private static byte[] encode(String text) {
        return Escapes.forTerminal(text).getBytes(UTF_8);
    }
}

package dev.ringmark.analysis.print;

import dev.ringmark.analysis.text.Escapes;
import dev.ringmark.analysis.text.Literal;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.EventLevel;
import dev.ringmark.decoder.ValueType;
import dev.ringmark.format.FieldType;
import dev.ringmark.format.marker.Conversion;
import dev.ringmark.format.marker.MarkerFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One event definition's name, level, format strings and units, escaped and encoded once. */
final class MarkerTemplate {
    /** How a format converts one field. */
    static final class Slot {
        final Conversion conversion;
        final int bits;

        /** Whether the conversion is a bare {@code %d} or {@code %s}, which needs no formatting. */
        final boolean plain;

        /** The precision of a conversion such as {@code %.2f} with no flag or width, or {@link Conversion#NONE}. */
        final int plainDecimals;

        private Slot(Conversion conversion, int bits) {
            this.conversion = conversion;
            this.bits = bits;
            boolean bare = conversion.flags().isEmpty() && conversion.width() == Conversion.NONE;
            plain = bare && conversion.precision() == Conversion.NONE && "dis".indexOf(conversion.letter()) >= 0;
            int decimals =
                    conversion.precision() == Conversion.NONE ? RealDigits.DEFAULT_PRECISION : conversion.precision();
            plainDecimals = bare && conversion.letter() == 'f' ? decimals : Conversion.NONE;
        }
    }

    /** How one field is shown, and the text around it. */
    static final class Field {
        final String name;

        /** Its size if it is an integer that is to be shown in hex, or 0. */
        final int hexBits;

        /** Null if no format covers it, and it is shown as {@code name=value}. */
        @Nullable
        Slot slot;

        Literal textBefore;

        /** With a space before it, or nothing. */
        Literal unit;

        /** The trailing text of a format that ends with this field, or nothing. */
        Literal textAfter = Literal.EMPTY;

        private Field(EventDefinition.Field field) {
            name = field.name();
            hexBits = field.type() instanceof ValueType.Int integer && integer.base() == 16 ? integer.bits() : 0;
            textBefore = encode(" " + name + "=");
            unit = encode(field.unit().isEmpty() ? "" : " " + field.unit());
        }
    }

    private static final MarkerFormat NO_FORMAT = new MarkerFormat(List.of(), "");

    /** With the level, unless that is info. */
    final Literal name;

    final Field[] shown;

    /** The text of a format that has no conversion and comes before all fields, or nothing. */
    Literal leadingText = Literal.EMPTY;

    private MarkerTemplate(String title, List<EventDefinition.Field> fields) {
        name = encode(title);
        shown = new Field[fields.size()];
        for (int i = 0; i < shown.length; i++) {
            shown[i] = new Field(fields.get(i));
        }
    }

    static MarkerTemplate ofFields(EventDefinition definition) {
        EventLevel level = definition.level();
        String title =
                definition.name() + (level == null || level == EventLevel.INFO ? "" : " [" + level.label() + "]");
        List<EventDefinition.Field> fields = definition.fields();
        int own = fields.size() - definition.resultFields();
        MarkerTemplate template = new MarkerTemplate(title, fields);
        template.apply(usableFormat(definition.format(), fields.subList(0, own), false), fields, 0);
        if (own < fields.size()) {
            template.apply(
                    usableFormat(definition.resultFormat(), fields.subList(own, fields.size()), true), fields, own);
        }
        return template;
    }

    static MarkerTemplate ofContext(EventDefinition definition) {
        return new MarkerTemplate("", definition.context());
    }

    /** Applies the format to the fields from {@code first} on. */
    private void apply(MarkerFormat format, List<EventDefinition.Field> fields, int first) {
        int count = format.conversions().size();
        for (int i = 0; i < count; i++) {
            Conversion conversion = format.conversions().get(i);
            EventDefinition.Field field = fields.get(first + i);
            int bits = field.type() instanceof ValueType.Int integer ? integer.bits() : 0;
            shown[first + i].slot = new Slot(conversion, bits);
            shown[first + i].textBefore = encode((i == 0 ? " " : "") + conversion.textBefore());
            if (startsWithWord(textAfter(format, i), field.unit())) {
                shown[first + i].unit = Literal.EMPTY;
            }
        }
        String after = format.textAfter();
        if (count == 0 && after.isBlank()) {
            return;
        }
        Literal trailing = encode(count > 0 ? after : " " + after);
        if (first + count == 0) {
            leadingText = trailing;
        } else {
            shown[first + count - 1].textAfter = trailing;
        }
    }

    private static String textAfter(MarkerFormat format, int field) {
        List<Conversion> conversions = format.conversions();
        return field + 1 < conversions.size() ? conversions.get(field + 1).textBefore() : format.textAfter();
    }

    /** A format such as {@code took %d ms} says the unit itself. */
    private static boolean startsWithWord(String text, String word) {
        String rest = text.stripLeading();
        return rest.startsWith(word)
                && (rest.length() == word.length() || !Character.isLetterOrDigit(rest.charAt(word.length())));
    }

    /** The format, if it parses and describes the first of these fields. */
    private static MarkerFormat usableFormat(String text, List<EventDefinition.Field> fields, boolean isResult) {
        MarkerFormat format;
        try {
            format = MarkerFormat.parse(text);
        } catch (IllegalArgumentException e) {
            return NO_FORMAT;
        }
        List<Conversion> conversions = format.conversions();
        if (conversions.size() > fields.size()) {
            return NO_FORMAT;
        }
        for (int i = 0; i < conversions.size(); i++) {
            EventDefinition.Field field = fields.get(i);
            String name = conversions.get(i).field().name();
            // A result field gets a suffix if the span already has a field of that name.
            boolean isNamed =
                    field.name().equals(name) || (isResult && field.name().startsWith(name + "_"));
            if (!isNamed || !isStoredAs(conversions.get(i).field().type(), field.type())) {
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

    private static Literal encode(String text) {
        return Literal.of(Escapes.forTerminal(text));
    }
}

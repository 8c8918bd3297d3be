package dev.ringmark.analysis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.EventDefinition.Kind;
import dev.ringmark.format.FieldType;
import dev.ringmark.format.marker.Conversion;
import dev.ringmark.format.marker.MarkerFormat;
import java.util.ArrayList;
import java.util.List;

/** One event definition's name and format string, escaped and encoded once. */
final class MarkerTemplate {
    /** How one field is shown, and the text before it. */
    static final class Slot {
        final byte[] textBefore;
        final Conversion conversion;
        final int bits;

        /** Whether the conversion is a bare {@code %d} or {@code %s}, which needs no formatting. */
        final boolean plain;

        private Slot(String textBefore, Conversion conversion, int bits) {
            this.textBefore = encode(textBefore);
            this.conversion = conversion;
            this.bits = bits;
            plain = conversion.flags().isEmpty()
                    && conversion.width() == Conversion.NONE
                    && conversion.precision() == Conversion.NONE
                    && "dis".indexOf(conversion.letter()) >= 0;
        }
    }

    private static final MarkerFormat NO_FORMAT = new MarkerFormat(List.of(), "");

    final byte[] name;

    /** One for each of the first fields. Any fields after those are shown as {@code name=value}. */
    final List<Slot> slots = new ArrayList<>();

    final byte[] textAfter;

    MarkerTemplate(EventDefinition definition) {
        name = encode(definition.name());
        MarkerFormat format = usableFormat(definition);
        for (Conversion conversion : format.conversions()) {
            String separator = slots.isEmpty() ? " " : "";
            int bits = definition.fields().get(slots.size()).bits();
            slots.add(new Slot(separator + conversion.textBefore(), conversion, bits));
        }
        String after = format.textAfter();
        textAfter = encode(!slots.isEmpty() ? after : after.isBlank() ? "" : " " + after);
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
                    || field.kind() != kindOf(conversions.get(i).field().type())) {
                return NO_FORMAT;
            }
        }
        return format;
    }

    private static Kind kindOf(FieldType type) {
        if (type instanceof FieldType.Int) {
            return Kind.INTEGER;
        }
        if (type instanceof FieldType.Real) {
            return Kind.REAL;
        }
        return type instanceof FieldType.Bool ? Kind.BOOLEAN : Kind.TEXT;
    }

    private static byte[] encode(String text) {
        return Escapes.forTerminal(text).getBytes(UTF_8);
    }
}

package dev.ringmark.format.marker;

import dev.ringmark.format.Field;
import dev.ringmark.format.SpanResult;
import java.util.ArrayList;
import java.util.List;

/**
 * A parsed format string.
 *
 * @param textAfter the literal text after the last conversion
 */
public record MarkerFormat(List<Conversion> conversions, String textAfter) {
    public static final int MAX_LENGTH = 4096;

    /** Bounds the output that formatting one value can produce. */
    public static final int MAX_WIDTH = 999;

    public MarkerFormat {
        conversions = List.copyOf(conversions);
    }

    /** Parses a format, or throws {@link IllegalArgumentException} with the position and cause of its first mistake. */
    public static MarkerFormat parse(String format) {
        return new FormatParser(format).parse();
    }

    /** The result that a marker's spans get, after those fields. Throws like {@link #parse}, and also if it has no field. */
    public static SpanResult parseResult(String format, List<Field> earlier) {
        List<Field> fields;
        try {
            fields = parse(format).fields();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("in its result, " + e.getMessage(), e);
        }
        if (fields.isEmpty()) {
            throw new IllegalArgumentException("its result has no field");
        }
        return SpanResult.of(format, fields, earlier);
    }

    public List<Field> fields() {
        List<Field> fields = new ArrayList<>(conversions.size());
        for (Conversion conversion : conversions) {
            fields.add(conversion.field());
        }
        return fields;
    }
}

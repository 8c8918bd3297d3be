package dev.ringmark.format.marker;

import dev.ringmark.format.Field;
import java.util.ArrayList;
import java.util.List;

/**
 * A parsed format string.
 *
 * @param textAfter the literal text after the last conversion
 */
public record MarkerFormat(List<Conversion> conversions, String textAfter) {
    public static final int MAX_LENGTH = 4096;

    /** Bounds what showing one value can take. */
    public static final int MAX_WIDTH = 999;

    public MarkerFormat {
        conversions = List.copyOf(conversions);
    }

    /** Parses a format, or throws {@link IllegalArgumentException} with the position and cause of its first mistake. */
    public static MarkerFormat parse(String format) {
        return new FormatParser(format).parse();
    }

    public List<Field> fields() {
        List<Field> fields = new ArrayList<>(conversions.size());
        for (Conversion conversion : conversions) {
            fields.add(conversion.field());
        }
        return fields;
    }
}

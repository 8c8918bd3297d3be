package dev.ringmark.analysis.sql;

import dev.ringmark.decoder.EventDefinition.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One column of a table.
 *
 * @param fieldKey which field it holds (see {@link #keys}), or the empty string
 * @param unit the empty string if it has none
 */
record Column(String name, ColumnType type, ColumnSource source, String fieldKey, String unit) {
    /**
     * A distinct key for each field, in order. Two fields may share a name, since readers strip a leading underscore.
     */
    static List<String> keys(List<Field> fields) {
        Map<String, Integer> seen = new HashMap<>();
        List<String> keys = new ArrayList<>();
        for (Field field : fields) {
            keys.add(seen.merge(field.name(), 1, Integer::sum) + " " + field.name());
        }
        return keys;
    }

    /** For a column that holds a field only while it has that type. */
    static String typedKey(String key, Field field) {
        return key + "\n" + ColumnType.of(field.type()).sql();
    }
}

package dev.ringmark.analysis.sql;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Asks DuckDB which stored tables and columns a statement reads, before they hold anything. */
final class PlannedScans {
    private final JsonParser json;
    private final Map<String, BitSet> columnsByTable = new HashMap<>();
    private boolean failed;

    private PlannedScans(JsonParser json) {
        this.json = json;
    }

    /** The columns' numbers by {@link StoredTable#storedName}, or nothing if DuckDB cannot tell. */
    static Optional<Map<String, BitSet>> of(Database database, String statement) throws SQLException {
        // Other optimizers would drop the scans of tables that they know to be empty.
        String others = database.evaluate(
                "SELECT string_agg(name, ',') FROM duckdb_optimizers() WHERE name <> 'unused_columns'");
        database.execute("SET disabled_optimizers = " + UniqueNames.literal(others));
        String plan = database.evaluate("json_serialize_plan(" + UniqueNames.literal(statement)
                + ", optimize := true, skip_null := true, skip_empty := true)");
        database.execute("RESET disabled_optimizers");
        try (JsonParser json = new JsonFactory().createParser(plan)) {
            PlannedScans scans = new PlannedScans(json);
            if (json.nextToken() != JsonToken.START_OBJECT) {
                return Optional.empty();
            }
            scans.readObject(0);
            return scans.failed ? Optional.empty() : Optional.of(scans.columnsByTable);
        } catch (IOException notJson) {
            // A constant such as NaN, or nesting beyond the parser's limit.
            return Optional.empty();
        }
    }

    private void readObject(int depth) throws IOException {
        String table = "";
        BitSet columns = null;
        while (json.nextToken() == JsonToken.FIELD_NAME) {
            String key = json.currentName();
            JsonToken value = json.nextToken();
            if (key.equals("error") && depth == 0) {
                failed = value == JsonToken.VALUE_TRUE;
            } else if (key.equals("function_data") && value == JsonToken.START_OBJECT) {
                table = readMembers().getOrDefault("table", "");
            } else if (key.equals("column_indexes") && value == JsonToken.START_ARRAY) {
                columns = readIndexes();
            } else {
                readValue(depth + 1);
            }
        }
        if (!table.isEmpty() && columns == null) {
            failed = true;
        } else if (!table.isEmpty()) {
            columnsByTable.computeIfAbsent(table, name -> new BitSet()).or(columns);
        }
    }

    private void readValue(int depth) throws IOException {
        if (json.currentToken() == JsonToken.START_OBJECT) {
            readObject(depth);
        } else if (json.currentToken() == JsonToken.START_ARRAY) {
            while (json.nextToken() != JsonToken.END_ARRAY) {
                readValue(depth);
            }
        }
    }

    private BitSet readIndexes() throws IOException {
        BitSet columns = new BitSet();
        while (json.nextToken() == JsonToken.START_OBJECT) {
            String index = readMembers().get("index");
            if (index == null) {
                failed = true;
            } else if (Long.parseUnsignedLong(index) >= 0) {
                // The row id, and other columns that are not stored, have numbers from 2^63 on.
                columns.set(Integer.parseInt(index));
            }
        }
        return columns;
    }

    /** The members of the present object that are not nested. */
    private Map<String, String> readMembers() throws IOException {
        Map<String, String> members = new HashMap<>();
        while (json.nextToken() == JsonToken.FIELD_NAME) {
            String key = json.currentName();
            if (json.nextToken().isScalarValue()) {
                members.put(key, json.getText());
            } else {
                json.skipChildren();
            }
        }
        return members;
    }
}

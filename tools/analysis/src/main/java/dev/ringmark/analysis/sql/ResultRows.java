package dev.ringmark.analysis.sql;

import dev.ringmark.analysis.sql.ResultColumn.Kind;
import dev.ringmark.analysis.text.Reals;
import dev.ringmark.analysis.text.Timestamps;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Runs one statement and prints its rows. A query's result is first stored in a table, which can spill to disk: the
 * driver either holds a whole result in memory, or streams it and mistakes an error part way for its end.
 */
final class ResultRows {
    private static final String RESULT = Database.STORE + ".main.result";
    private static final String TIME_PATTERN = "'%Y-%m-%dT%H:%M:%S.%f000Z'";

    private ResultRows() {}

    static void checkSyntax(Database database, String statement) throws SQLException {
        if (parsed(database, statement, "error_type").equals("parser")) {
            // Throws the same error, with its place in the text.
            database.prepare(statement).close();
        }
    }

    /** Also true for DESCRIBE, SHOW and SUMMARIZE. */
    static boolean isSelect(Database database, String statement) throws SQLException {
        return parsed(database, statement, "error").equals("false");
    }

    static void print(Database database, String statement, ResultPrinter printer) throws SQLException, IOException {
        try (PreparedStatement prepared = database.prepare(statement)) {
            if (isSelect(database, statement) || isPivot(database, statement)) {
                ResultSetMetaData shape = prepared.getMetaData();
                database.executeWithProgress("CREATE OR REPLACE TABLE " + RESULT + " AS SELECT " + selectList(shape)
                        + " FROM (" + statement + "\n)");
                try (PreparedStatement stored = database.prepare("FROM " + RESULT);
                        ResultSet rows = stored.executeQuery()) {
                    print(rows, shape, printer);
                }
            } else if (prepared.execute()) {
                try (ResultSet rows = prepared.getResultSet()) {
                    printAsText(rows, printer);
                }
            }
        }
    }

    /** DuckDB makes several statements of a query with a pivot, and cannot describe them. Only a query can be nested. */
    private static boolean isPivot(Database database, String statement) throws SQLException {
        return UniqueNames.fold(statement).contains("pivot")
                && !parsed(database, "FROM (" + statement + "\n)", "error_type").equals("parser");
    }

    private static String parsed(Database database, String statement, String key) throws SQLException {
        return database.evaluate("json_serialize_sql(" + UniqueNames.literal(statement) + ") ->> '" + key + "'");
    }

    /** A select list in which DuckDB formats the types that the driver would convert inexactly, or in local time. */
    private static String selectList(ResultSetMetaData shape) throws SQLException {
        StringJoiner list = new StringJoiner(", ");
        for (int i = 1; i <= shape.getColumnCount(); i++) {
            String type = shape.getColumnTypeName(i);
            String value = "#" + i;
            String formatted = switch (type) {
                case "BIGINT", "FLOAT", "DOUBLE", "VARCHAR" -> value;
                case "TIMESTAMP_NS" ->
                    "if(isfinite(" + value + "), epoch_ns(" + value + "), if(" + value + " > 'epoch', " + Long.MAX_VALUE
                            + ", " + -Long.MAX_VALUE + "))";
                case "TIMESTAMP WITH TIME ZONE" -> "strftime(timezone('UTC', " + value + "), " + TIME_PATTERN + ")";
                case "TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS" ->
                    "strftime(" + value + "::TIMESTAMP, " + TIME_PATTERN + ")";
                case "BLOB" -> "lower(hex(" + value + "))";
                default -> (Kind.of(type) == Kind.JSON ? "to_json(" + value + ")" : value) + "::VARCHAR";
            };
            list.add(formatted + " AS c" + i);
        }
        return list.toString();
    }

    private static void print(ResultSet rows, ResultSetMetaData shape, ResultPrinter printer)
            throws SQLException, IOException {
        List<ResultColumn> columns = new ArrayList<>();
        List<Cell> readers = new ArrayList<>();
        for (int i = 1; i <= shape.getColumnCount(); i++) {
            String type = shape.getColumnTypeName(i);
            columns.add(new ResultColumn(shape.getColumnLabel(i), Kind.of(type)));
            readers.add(reader(type));
        }
        print(rows, columns, readers, printer);
    }

    private static void printAsText(ResultSet rows, ResultPrinter printer) throws SQLException, IOException {
        List<ResultColumn> columns = new ArrayList<>();
        List<Cell> readers = new ArrayList<>();
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
            columns.add(new ResultColumn(rows.getMetaData().getColumnLabel(i), Kind.TEXT));
            readers.add(ResultSet::getString);
        }
        print(rows, columns, readers, printer);
    }

    private static void print(ResultSet rows, List<ResultColumn> columns, List<Cell> readers, ResultPrinter printer)
            throws SQLException, IOException {
        printer.begin(columns);
        while (rows.next()) {
            @Nullable String[] cells = new String[columns.size()];
            for (int i = 0; i < cells.length; i++) {
                String cell = readers.get(i).read(rows, i + 1);
                cells[i] = rows.wasNull() ? null : cell;
            }
            printer.row(cells);
        }
        printer.end();
    }

    private interface Cell {
        /** May return anything for a null. */
        @Nullable
        String read(ResultSet rows, int column) throws SQLException, IOException;
    }

    private static Cell reader(String type) {
        return switch (type) {
            case "BIGINT" -> (rows, i) -> Long.toString(rows.getLong(i));
            case "FLOAT" -> (rows, i) -> Reals.shortest(rows.getFloat(i), true);
            case "DOUBLE" -> (rows, i) -> Reals.shortest(rows.getDouble(i), false);
            case "TIMESTAMP_NS" -> (rows, i) -> time(rows.getLong(i));
            default -> Kind.of(type) == Kind.JSON ? (rows, i) -> SafeJson.of(rows.getString(i)) : ResultSet::getString;
        };
    }

    private static String time(long epochNs) {
        if (Math.abs(epochNs) == Long.MAX_VALUE) {
            return epochNs > 0 ? "infinity" : "-infinity";
        }
        return Timestamps.format(epochNs);
    }
}

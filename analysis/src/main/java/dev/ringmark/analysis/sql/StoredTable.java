package dev.ringmark.analysis.sql;

import dev.ringmark.analysis.sql.ColumnType.Storage;
import java.sql.SQLException;
import java.util.List;
import java.util.StringJoiner;
import org.duckdb.DuckDBAppender;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a table that are loaded. Queries see it through a view that has all columns, with null for the others.
 * No traced name is part of what is stored.
 */
final class StoredTable {
    private final Database database;
    private final Table table;
    private final List<Column> columns;
    private final Storage[] storages;
    private final Row row;
    private @Nullable DuckDBAppender rows;

    /** Beginnings and ends of spans that were not paired in memory. */
    private @Nullable DuckDBAppender halves;

    private long appended;
    private boolean created;

    StoredTable(Database database, Table table, List<Column> columns) {
        this.database = database;
        this.table = table;
        this.columns = columns;
        storages = columns.stream().map(column -> column.type().storage()).toArray(Storage[]::new);
        row = new Row(columns.size());
    }

    Table table() {
        return table;
    }

    List<Column> columns() {
        return columns;
    }

    Storage[] storages() {
        return storages;
    }

    /** Its name within {@link Database#STORE}. */
    String storedName() {
        return "t" + table.index();
    }

    /** Rows and halves of rows. */
    long appended() {
        return appended;
    }

    Row emptyRow() {
        row.clear();
        return row;
    }

    /** Replaces whatever was stored for the table before. */
    void create() throws SQLException {
        if (!created) {
            database.execute("CREATE OR REPLACE TABLE " + qualified(storedName()) + " (" + declarations() + ")");
            created = true;
        }
    }

    /** The query that gives the table as users see it. */
    String select() {
        StringJoiner list = new StringJoiner(", ", "SELECT ", " FROM " + qualified(storedName()));
        int next = 0;
        for (Column column : table.columns()) {
            boolean loaded = next < columns.size() && columns.get(next).name().equals(column.name());
            String value = loaded
                    ? column.type().reading("c" + next++)
                    : "NULL::" + column.type().sql();
            list.add(value + " AS " + Names.identifier(column.name()));
        }
        return list.toString();
    }

    void append(Row values) throws SQLException {
        if (rows == null) {
            create();
            rows = database.appender(storedName());
        }
        values.appendTo(rows.beginRow(), storages);
        rows.endRow();
        appended++;
    }

    /** {@link #finish} makes one row of those with the same id. */
    void appendHalf(Row values, long spanId, boolean end) throws SQLException {
        if (halves == null) {
            create();
            database.execute("CREATE TABLE " + qualified(halvesName()) + " (" + declarations()
                    + ", span_id BIGINT, is_end BOOLEAN)");
            halves = database.appender(halvesName());
        }
        values.appendTo(halves.beginRow(), storages);
        halves.append(spanId).append(end).endRow();
        appended++;
    }

    void finish() throws SQLException {
        close(rows);
        close(halves);
        if (halves != null) {
            StringJoiner merged = new StringJoiner(", ");
            for (int i = 0; i < columns.size(); i++) {
                String any = "any_value(c" + i + ")";
                String preferred = columns.get(i).source().isKnownAtEnd() ? "is_end" : "NOT is_end";
                merged.add("if(bool_or(" + preferred + "), " + any + " FILTER (" + preferred + "), " + any + ")");
            }
            database.execute("INSERT INTO " + qualified(storedName()) + " SELECT " + merged + " FROM "
                    + qualified(halvesName()) + " GROUP BY span_id ORDER BY min(rowid)");
            database.execute("DROP TABLE " + qualified(halvesName()));
        }
    }

    void drop() throws SQLException {
        database.execute("DROP TABLE IF EXISTS " + qualified(storedName()));
    }

    /** Closing alone would hide a failure to write the last rows. */
    private static void close(@Nullable DuckDBAppender appender) throws SQLException {
        if (appender != null) {
            appender.flush();
            appender.close();
        }
    }

    private String declarations() {
        StringJoiner list = new StringJoiner(", ");
        for (int i = 0; i < storages.length; i++) {
            list.add("c" + i + " " + storages[i].sql);
        }
        return list.toString();
    }

    private String halvesName() {
        return "halves" + table.index();
    }

    private static String qualified(String name) {
        return Database.STORE + ".main." + name;
    }
}

package dev.ringmark.analysis.sql;

import dev.ringmark.decoder.EventCursor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Writes what one cursor reads as Parquet files, in directories by event, date and host. */
public final class ParquetTables {
    /** Leaves room for the key within the 255 bytes of a file's name. */
    private static final int MAX_PARTITION_CHARS = 240;

    private static final int KEPT_CHARS = 16;

    private final Database database;
    private final List<StoredTable> tables;
    private final List<String> notes;

    /** Written by one thread only. */
    private volatile double doneShare;

    private volatile double presentShare;

    private ParquetTables(Database database, List<StoredTable> tables, List<String> notes) {
        this.database = database;
        this.tables = tables;
        this.notes = notes;
    }

    /** {@code columnNames} has, for each event, the names that its fields were given before. It gains the new ones. */
    public static ParquetTables load(
            Database database, EventCursor cursor, Map<String, Map<String, String>> columnNames) throws SqlFailure {
        List<StoredTable> tables = DatasetSchema.of(cursor.definitions(), columnNames).stream()
                .map(table -> new StoredTable(database, table, table.columns()))
                .toList();
        return new ParquetTables(database, tables, Loader.load(cursor, tables));
    }

    /** Messages for the user about what the tables lack. */
    public List<String> notes() {
        return notes;
    }

    /** The progress of {@link #writeTo}, from 0 to 1. Safe to call from any thread. */
    public double progress() {
        double present = database.progress();
        return doneShare + (Double.isNaN(present) ? 0 : present * presentShare);
    }

    public void writeTo(BatchFiles batch) throws SqlFailure, IOException {
        double allRows =
                Math.max(1, tables.stream().mapToLong(StoredTable::appended).sum());
        long doneRows = 0;
        try {
            for (StoredTable table : tables) {
                if (table.appended() > 0) {
                    presentShare = table.appended() / allRows;
                    write(table, batch);
                    doneRows += table.appended();
                    doneShare = doneRows / allRows;
                }
            }
        } catch (SQLException e) {
            throw new SqlFailure(e);
        }
    }

    private String placeOf(Table table) throws SQLException {
        return table.kind() == Table.Kind.LOSSES
                ? "losses"
                : "events/event="
                        + database.evaluate("url_encode("
                                + shortened(UniqueNames.literal(UniqueNames.usable(table.event()))) + ")");
    }

    /** Spans that lack an event get files of their own, so that a later batch has little to write again. */
    private void write(StoredTable table, BatchFiles batch) throws SQLException, IOException {
        String place = placeOf(table.table());
        Path directory =
                Files.createDirectories(batch.directory().toAbsolutePath().resolve(place));
        StringJoiner select = new StringJoiner(", ", "SELECT ", " FROM ");
        boolean hasReals = false;
        for (int i = 0; i < table.columns().size(); i++) {
            Column column = table.columns().get(i);
            select.add(selecting(column, "c" + i));
            hasReals |=
                    column.type().sql().contains("FLOAT") || column.type().sql().contains("DOUBLE");
        }
        String whole = table.wholeRelation();
        if (whole != null) {
            // Parquet v2 has delta encoding, which shrinks times and sequential ids, but Spark cannot read its floats.
            copy(select + whole, directory, batch.prefix(), hasReals ? "v1" : "v2");
        }
        String unpaired = table.unpairedRelation();
        if (unpaired != null) {
            String joined = new SpanJoin(database, batch, table.table()).join(select + unpaired, place);
            copy(joined, directory, batch.prefix() + BatchFiles.SPANS, "v1");
        }
    }

    private void copy(String query, Path directory, String prefix, String version) throws SQLException {
        database.executeWithProgress("COPY (" + query + ") TO " + UniqueNames.literal(directory.toString())
                + " (FORMAT parquet, COMPRESSION zstd, PARQUET_VERSION " + version
                + ", PARTITION_BY (date, host), OVERWRITE_OR_IGNORE, FILENAME_PATTERN "
                + UniqueNames.literal(prefix + "{i}") + ")");
    }

    static String dateOf(String timeNs) {
        return "make_timestamp_ns(" + timeNs + ")::DATE AS date";
    }

    private static String selecting(Column column, String stored) {
        String name = " AS " + UniqueNames.identifier(column.name());
        String micros = "make_timestamptz(" + stored + " // 1000)" + name;
        return switch (column.source()) {
            case TIME -> micros + ", " + stored + " AS " + DatasetSchema.TIME_NS + ", " + dateOf(stored);
            case END_TIME, SINCE -> micros;
            case HOST -> shortened("coalesce(" + stored + ", 'unknown')") + name;
            default ->
                (column.type().storage() == ColumnType.Storage.TIME
                                ? stored
                                : column.type().reading(stored))
                        + name;
        };
    }

    private static String shortened(String text) {
        return "if(strlen(" + text + ") * 3 <= " + MAX_PARTITION_CHARS + " OR strlen(url_encode(" + text + ")) <= "
                + MAX_PARTITION_CHARS + ", " + text + ", left(" + text + ", " + KEPT_CHARS + ") || '-' || md5(" + text
                + "))";
    }
}

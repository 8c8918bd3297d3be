package dev.ringmark.analysis.sql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ringmark.decoder.EventCursor;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** Writes the tables that queries see as Parquet files. */
public final class ParquetTables {
    /** A key in the metadata of every file, which is near the end of its footer. */
    private static final String MARK = "ringmark.export";

    private static final int MARK_SEARCH_BYTES = 2 << 20;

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

    /** Loads every table but that of all events, which would only repeat the others. */
    public static ParquetTables load(Database database, EventCursor cursor) throws SqlFailure {
        List<StoredTable> tables = Schema.of(cursor.definitions()).stream()
                .filter(table -> table.kind() != Table.Kind.EVENTS)
                .map(table -> new StoredTable(database, table, table.columns()))
                .toList();
        return new ParquetTables(database, tables, Loader.load(cursor, tables));
    }

    /** Whether {@link #writeTo} made this file. */
    public static boolean wrote(Path file) {
        if (!Files.isRegularFile(file) || !file.toString().endsWith(".parquet")) {
            return false;
        }
        try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
            byte[] end = new byte[(int) Math.min(in.length(), MARK_SEARCH_BYTES)];
            in.seek(in.length() - end.length);
            in.readFully(end);
            return new String(end, ISO_8859_1).contains(MARK);
        } catch (IOException unreadable) {
            return false;
        }
    }

    /** Lines for people, on what the tables lack. */
    public List<String> notes() {
        return notes;
    }

    /** How far {@link #writeTo} has come, from 0 to 1. Any thread may ask. */
    public double progress() {
        double present = database.progress();
        return doneShare + (Double.isNaN(present) ? 0 : present * presentShare);
    }

    /** Leaves out the events that never happened. */
    public void writeTo(Path directory) throws SqlFailure {
        double allRows =
                Math.max(1, tables.stream().mapToLong(StoredTable::appended).sum());
        long doneRows = 0;
        try {
            for (StoredTable table : tables) {
                if (table.appended() > 0 || table.table().kind() != Table.Kind.ONE_EVENT) {
                    presentShare = table.appended() / allRows;
                    write(
                            table,
                            directory.toAbsolutePath().resolve(table.table().plainName() + ".parquet"));
                    doneRows += table.appended();
                    doneShare = doneRows / allRows;
                }
            }
        } catch (SQLException e) {
            throw new SqlFailure(e);
        }
    }

    private void write(StoredTable table, Path file) throws SQLException {
        String event = table.table().kind() == Table.Kind.ONE_EVENT
                ? ", 'ringmark.event': "
                        + Names.literal(Names.usable(table.table().event()))
                : "";
        table.create();
        database.executeWithProgress("COPY (" + table.select() + ") TO " + Names.literal(file.toString())
                + " (FORMAT parquet, COMPRESSION zstd, KV_METADATA {'" + MARK + "': '1'" + event + "})");
    }
}

package dev.ringmark.analysis.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;

/**
 * Joins the spans of one event name that lack an event within a batch with their rows from earlier batches. Joining a row
 * with an event that it has already changes nothing, so a batch can be replaced by one that has more.
 */
final class SpanJoin {
    private static final String HALVES = Database.STORE + ".main.halves";
    private static final String IS_MATCHED = "span_id IN (SELECT span_id FROM " + HALVES + ")";

    /** Names that no field has. */
    private static final String FILE = "ringmark source file";

    private static final String IS_NEW = UniqueNames.identifier("ringmark is new");

    private static final Set<String> FROM_END =
            Set.of("time", DatasetSchema.TIME_NS, "end_time", "duration_ns", "failure");
    private static final Set<String> FROM_BEGINNING = Set.of("thread", "tid", "cpu", "trace_id", "stack");

    private final Database database;
    private final BatchFiles batch;
    private final String operationColumn;

    SpanJoin(Database database, BatchFiles batch, Table table) {
        operationColumn = table.columns().stream()
                .filter(column -> column.source() == ColumnSource.OPERATION)
                .findFirst()
                .orElseThrow()
                .name();
        this.database = database;
        this.batch = batch;
    }

    /**
     * Writes the earlier files again without the rows that it takes, and returns the query for the joined rows.
     *
     * @param halves a query with the dataset's columns
     * @param place the event's directory in the dataset
     */
    String join(String halves, String place) throws SQLException, IOException {
        database.execute("CREATE OR REPLACE TABLE " + HALVES + " AS " + halves);
        Map<String, String> candidates = candidatesIn(place);
        List<String> matched = candidates.isEmpty()
                ? List.of()
                : database.texts("SELECT DISTINCT " + UniqueNames.identifier(FILE) + " FROM "
                        + scan(List.copyOf(candidates.keySet()), ", filename = " + UniqueNames.literal(FILE))
                        + " WHERE "
                        + IS_MATCHED);
        for (String file : matched) {
            writeRest(file, batch.rewrites().resolve(Objects.requireNonNull(candidates.get(file))));
        }
        return matched.isEmpty() ? "FROM " + HALVES : joined(matched);
    }

    /** The paths in the dataset, by their absolute paths. A span's two rows may be on either side of midnight. */
    private Map<String, String> candidatesIn(String place) throws SQLException {
        Set<String> partitions =
                new HashSet<>(database.texts("SELECT DISTINCT 'date=' || (date + step) || '/host=' || host"
                        + " FROM (SELECT date, host FROM " + HALVES + "), (VALUES (-1), (0), (1)) steps(step)"));
        Map<String, String> candidates = new LinkedHashMap<>();
        for (String file : batch.earlierSpans()) {
            if (file.startsWith(place + "/")) {
                String partition = file.substring(place.length() + 1, file.lastIndexOf('/'));
                Path path = batch.root().toAbsolutePath().resolve(file);
                if (partitions.contains(URLDecoder.decode(partition, UTF_8)) && Files.exists(path)) {
                    candidates.put(path.toString(), file);
                }
            }
        }
        return candidates;
    }

    private void writeRest(String file, Path target) throws SQLException, IOException {
        String rest = "FROM " + scan(List.of(file), "") + " WHERE span_id IS NULL OR NOT " + IS_MATCHED;
        Files.createDirectories(target.resolveSibling(""));
        if (Boolean.parseBoolean(database.evaluate("EXISTS (" + rest + ")"))) {
            database.execute("COPY (" + rest + ") TO "
                    + UniqueNames.literal(target.toAbsolutePath().toString())
                    + " (FORMAT parquet, COMPRESSION zstd, PARQUET_VERSION v1)");
        } else {
            Files.createFile(target);
        }
    }

    private String joined(List<String> files) throws SQLException {
        String parts = "SELECT * EXCLUDE (date), true AS " + IS_NEW + " FROM " + HALVES
                + " UNION ALL BY NAME SELECT *, false AS " + IS_NEW + " FROM " + scan(files, "") + " WHERE "
                + IS_MATCHED;
        StringJoiner columns = new StringJoiner(", ");
        for (String name : database.texts("DESCRIBE SELECT * EXCLUDE (" + IS_NEW + ") FROM (" + parts + ")")) {
            columns.add(valueOf(name) + " AS " + UniqueNames.identifier(name));
        }
        return "SELECT *, " + ParquetTables.dateOf(DatasetSchema.TIME_NS) + " FROM (SELECT " + columns + " FROM ("
                + parts + ") p GROUP BY p.span_id) ORDER BY " + DatasetSchema.TIME_NS;
    }

    /** Only an end has a duration. An earlier row with one may be joined already, so it goes before a new end. */
    private String valueOf(String name) {
        String column = "p." + UniqueNames.identifier(name);
        if (name.equals(operationColumn)) {
            return operationOf(column);
        } else if (FROM_END.contains(name)) {
            return "first(" + column + " ORDER BY p.duration_ns IS NULL, p." + IS_NEW + ")";
        } else if (FROM_BEGINNING.contains(name)) {
            return "first(" + column + " ORDER BY p.duration_ns IS NOT NULL, p." + IS_NEW + ")";
        }
        return "any_value(" + column + ")";
    }

    /** Each event has a part of it. An earlier row with a duration is joined already if it starts with the first part. */
    private static String operationOf(String column) {
        String begun = "any_value(" + column + ") FILTER (p.duration_ns IS NULL)";
        String ended = "first(" + column + " ORDER BY p." + IS_NEW + ") FILTER (p.duration_ns IS NOT NULL)";
        String isJoined = "bool_or(p.duration_ns IS NOT NULL AND NOT p." + IS_NEW + ") AND starts_with(" + ended
                + " || ' ', " + begun + " || ' ')";
        return "if(" + isJoined + ", " + ended + ", " + StoredTable.joinedWords(begun, ended) + ")";
    }

    private static String scan(List<String> files, String options) {
        StringJoiner list = new StringJoiner(", ", "[", "]");
        files.forEach(file -> list.add(UniqueNames.literal(file)));
        return "read_parquet(" + list + ", union_by_name = true, hive_partitioning = false" + options + ")";
    }
}

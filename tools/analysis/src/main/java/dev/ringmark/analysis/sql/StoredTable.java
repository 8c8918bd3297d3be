package dev.ringmark.analysis.sql;

import dev.ringmark.analysis.sql.ColumnType.Storage;
import dev.ringmark.analysis.sql.staging.StagedFile;
import dev.ringmark.analysis.sql.staging.StagedType;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a table that are loaded. Queries see it through a view that has all columns, with null for the others.
 * The stored table and its columns have generated names, never traced ones. An empty table stands in for the rows until
 * they are loaded.
 */
final class StoredTable {
    private final Database database;
    private final Table table;
    private final List<Column> columns;
    private final Storage[] storages;
    private final Row row;
    private @Nullable StagedFile rows;

    /** Beginnings and ends of spans that were not paired in memory. */
    private @Nullable StagedFile halves;

    private @Nullable String rowsQuery;
    private @Nullable String pairedHalves;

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

    /** How many rows were appended, including unpaired beginnings and ends. */
    long appended() {
        return appended;
    }

    Row emptyRow() {
        row.clear();
        return row;
    }

    /** Makes the empty table, in place of one with other columns, unless there are rows. */
    void create() throws SQLException {
        if (!created) {
            database.execute("CREATE OR REPLACE TABLE " + qualified(storedName()) + " (" + declarations() + ")");
            created = true;
        }
    }

    /** Its columns are {@code c0} and so on, in the form in which they are stored. */
    String storedRelation() {
        return qualified(storedName());
    }

    /** Like {@link #storedRelation}, without the spans that lack an event. Null if no row can be left. */
    @Nullable
    String wholeRelation() {
        return relationOf(rowsQuery, halvesQuery("NOT alone"));
    }

    /** The spans that lack an event. Null if there can be none. */
    @Nullable
    String unpairedRelation() {
        return relationOf(null, halvesQuery("alone"));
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
            list.add(value + " AS " + UniqueNames.identifier(column.name()));
        }
        return list.toString();
    }

    void append(Row values) throws IOException {
        if (rows == null) {
            rows = database.staging().newFile(stagedTypes());
        }
        values.addTo(rows);
        rows.endRow();
        appended++;
    }

    /** Appends a beginning or an end. {@link #finish} merges those with the same id into one row. */
    void appendHalf(Row values, long spanId, boolean end) throws IOException {
        if (halves == null) {
            List<StagedType> types = new ArrayList<>(stagedTypes());
            types.addAll(List.of(StagedType.SIGNED, StagedType.SIGNED));
            halves = database.staging().newFile(types);
        }
        values.addTo(halves);
        halves.add(spanId);
        halves.add(end ? 1 : 0);
        halves.endRow();
        appended++;
    }

    void finish() throws IOException, SQLException {
        if (rows != null) {
            rowsQuery = "FROM " + scan(rows.finish(), "");
        }
        if (halves != null) {
            String paired = qualified("paired" + table.index());
            database.execute("CREATE TABLE " + paired + " AS " + pairing(halves.finish()));
            pairedHalves = paired;
        }
        String all = relationOf(rowsQuery, halvesQuery("true"));
        if (all != null) {
            String name = qualified(storedName());
            database.execute("DROP TABLE IF EXISTS " + name + "; CREATE VIEW " + name + " AS FROM " + all);
            created = true;
        }
    }

    private @Nullable String halvesQuery(String condition) {
        return pairedHalves == null ? null : "SELECT * EXCLUDE (alone) FROM " + pairedHalves + " WHERE " + condition;
    }

    private static @Nullable String relationOf(@Nullable String first, @Nullable String second) {
        if (first != null && second != null) {
            return "(" + first + " UNION ALL " + second + ")";
        }
        String only = first != null ? first : second;
        return only == null ? null : "(" + only + ")";
    }

    private String pairing(Path halvesFile) {
        String spanId = "c" + columns.size();
        String isEnd = "c" + (columns.size() + 1);
        StringJoiner merged = new StringJoiner(", ");
        for (int i = 0; i < columns.size(); i++) {
            merged.add(merging(columns.get(i).source(), "any_value(h.c" + i + ")", isEnd) + " AS c" + i);
        }
        return "SELECT " + merged + ", count(*) = 1 AS alone FROM " + scan(halvesFile, ", file_row_number = true")
                + " h GROUP BY " + spanId + " ORDER BY min(file_row_number)";
    }

    /** A column's value for both halves of a span. {@code any} is an aggregate that ignores nulls. */
    private static String merging(ColumnSource source, String any, String isEnd) {
        if (source == ColumnSource.ONE_FIELD) {
            return any;
        } else if (source == ColumnSource.OPERATION) {
            return joinedWords(any + " FILTER (" + isEnd + " = 0)", any + " FILTER (" + isEnd + " = 1)");
        } else if (source == ColumnSource.FIELDS) {
            // As text, since json_merge_patch drops the members that are null.
            return "if(" + any + " IS NULL, NULL, '{' || concat_ws(',', " + membersOf(any, isEnd + " = 0") + ", "
                    + membersOf(any, isEnd + " = 1") + ") || '}')";
        }
        String preferred = isEnd + (source.isKnownAtEnd() ? " = 1" : " = 0");
        return "if(bool_or(" + preferred + "), " + any + " FILTER (" + preferred + "), " + any + ")";
    }

    /** What {@link Row#addWords} does, in SQL. */
    static String joinedWords(String first, String second) {
        return "nullif(concat_ws(' ', " + first + ", " + second + "), '')";
    }

    /** What is between the braces of one half's JSON object, or null if nothing is. */
    private static String membersOf(String any, String half) {
        return "nullif((" + any + " FILTER (" + half + "))[2:-2], '')";
    }

    private static String scan(Path file, String options) {
        return "read_parquet(" + UniqueNames.literal(file.toString()) + ", hive_partitioning = false" + options + ")";
    }

    private List<StagedType> stagedTypes() {
        return columns.stream().map(column -> column.type().storage().staged).toList();
    }

    private String declarations() {
        StringJoiner list = new StringJoiner(", ");
        for (int i = 0; i < storages.length; i++) {
            list.add("c" + i + " " + storages[i].staged.sql());
        }
        return list.toString();
    }

    private static String qualified(String name) {
        return Database.STORE + ".main." + name;
    }
}

package dev.ringmark.analysis.sql;

import dev.ringmark.decoder.EventCursor;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** SQL over traces. It is checked first, then only what it reads is loaded, and then it runs. */
public final class Query {
    /** Such a query can reach a table without naming it. */
    private static final Pattern SEES_ALL_TABLES =
            Pattern.compile("\\b(show|information_schema|duckdb_\\w+|pg_\\w+|pragma\\w*|sqlite_\\w+|query_table)\\b"
                    + "|\\bquery\\s*\\(|\\b(export|from)\\s+database\\b|\\bdescribe\\W*$");

    private final Database database;
    private final List<String> statements;
    private final List<StoredTable> needed;

    private Query(Database database, List<String> statements, List<StoredTable> needed) {
        this.database = database;
        this.statements = statements;
        this.needed = needed;
    }

    /** Finds most mistakes without reading an event. A database serves one query. */
    public static Query prepare(Database database, String sql, EventCursor cursor) throws SqlFailure {
        List<String> statements = Statements.split(sql);
        if (statements.isEmpty()) {
            throw new SqlFailure("the query is empty");
        }
        List<Table> schema = Schema.of(cursor.definitions());
        try {
            for (String statement : statements) {
                ResultRows.checkSyntax(database, statement);
            }
            List<StoredTable> tables = createViews(database, schema, UniqueNames.fold(sql));
            if (statements.size() == 1) {
                tables = narrow(database, statements.get(0), tables, UniqueNames.fold(sql));
            }
            database.lockSettings();
            return new Query(database, statements, tables);
        } catch (SQLException e) {
            throw new SqlFailure(e, adviceOnQuotes(schema, sql));
        }
    }

    /** Reads the cursor to its end, unless no table is needed. Returns messages about what the tables lack. */
    public List<String> load(EventCursor cursor) throws SqlFailure {
        return needed.isEmpty() ? List.of() : Loader.load(cursor, needed);
    }

    /** Prints the result of each statement that has one. */
    public void run(ResultFormat format, OutputStream out) throws SqlFailure, IOException {
        try {
            for (String statement : statements) {
                ResultRows.print(database, statement, format.printer(out));
            }
        } catch (SQLException e) {
            throw new SqlFailure(e);
        }
    }

    /** What will be loaded, as in {@code spans: name duration_ns}. */
    List<String> describeNeeds() {
        return needed.stream()
                .map(table -> table.table().name() + ": "
                        + String.join(
                                " ", table.columns().stream().map(Column::name).toList()))
                .toList();
    }

    /** A hint if the query has an event's name unquoted or in the wrong quotes; otherwise the empty string. */
    private static String adviceOnQuotes(List<Table> schema, String sql) {
        return schema.stream()
                .filter(table -> !table.name().equals(table.plainName()))
                .filter(table -> Pattern.compile("(?i)\\b(from|join)\\s+`?" + Pattern.quote(table.name()))
                        .matcher(sql)
                        .find())
                .map(table -> "write the table as " + UniqueNames.identifier(table.name()) + " or " + table.plainName())
                .reduce("", (shorter, longer) -> longer);
    }

    /** Only for the tables that the text may name, since a kernel's trace has more than a thousand. */
    private static List<StoredTable> createViews(Database database, List<Table> schema, String foldedSql)
            throws SQLException {
        boolean all = SEES_ALL_TABLES.matcher(foldedSql).find();
        List<StoredTable> tables = new ArrayList<>();
        for (Table table : schema) {
            if (all || mentions(foldedSql, table.name()) || mentions(foldedSql, table.plainName())) {
                tables.add(createView(database, table, table.columns(), foldedSql));
            }
        }
        return tables;
    }

    private static StoredTable createView(Database database, Table table, List<Column> columns, String foldedSql)
            throws SQLException {
        StoredTable stored = new StoredTable(database, table, columns);
        stored.create();
        List<String> names = new ArrayList<>(List.of(table.name()));
        if (!table.plainName().equals(table.name()) && mentions(foldedSql, table.plainName())) {
            names.add(table.plainName());
        }
        for (String name : names) {
            database.execute("CREATE OR REPLACE VIEW " + UniqueNames.identifier(name) + " AS " + stored.select());
        }
        return stored;
    }

    private static boolean mentions(String foldedSql, String name) {
        return withoutQuotes(foldedSql).contains(withoutQuotes(UniqueNames.fold(name)));
    }

    private static String withoutQuotes(String text) {
        return text.replace("\"", "").replace("'", "");
    }

    private static List<StoredTable> narrow(
            Database database, String statement, List<StoredTable> tables, String foldedSql) throws SQLException {
        if (foldedSql.contains("pivot") || !ResultRows.isSelect(database, statement)) {
            // A pivot finds its columns in the data.
            return tables;
        }
        database.prepare(statement).close();
        Optional<Map<String, BitSet>> scans = PlannedScans.of(database, statement);
        if (scans.isEmpty()) {
            return tables;
        }
        List<StoredTable> needed = new ArrayList<>();
        for (StoredTable table : tables) {
            BitSet read = scans.get().get(table.storedName());
            if (read != null) {
                // Rows cannot be stored without a column.
                List<Column> columns = read.isEmpty()
                        ? table.columns().subList(0, 1)
                        : read.stream().mapToObj(table.columns()::get).toList();
                needed.add(createView(database, table.table(), columns, foldedSql));
            }
        }
        return needed;
    }
}

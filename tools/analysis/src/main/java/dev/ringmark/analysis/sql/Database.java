package dev.ringmark.analysis.sql;

import dev.ringmark.analysis.output.ScratchDirectory;
import dev.ringmark.analysis.sql.staging.Staging;
import dev.ringmark.os.OperatingSystem;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.StringJoiner;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.duckdb.DuckDBPreparedStatement;
import org.duckdb.QueryProgress;
import org.jspecify.annotations.Nullable;

/** An embedded DuckDB that keeps within a memory limit by spilling to temporary files, and never uses the network. */
public final class Database implements AutoCloseable {
    public static final long DEFAULT_MEMORY_BYTES = 1L << 30;

    /** The catalog of what is loaded, apart from the views that users see. */
    static final String STORE = "ringmark_store";

    /** DuckDB makes the directory for extensions before it downloads one, and cannot make any below this. */
    static final String NOT_A_DIRECTORY = OperatingSystem.isWindows()
            ? Path.of(System.getProperty("java.home"), "bin", "java.exe").toString()
            : "/dev/null";

    private final ScratchDirectory scratch;
    private final DuckDBConnection connection;
    private final Staging staging;
    private volatile @Nullable DuckDBPreparedStatement running;

    private Database(ScratchDirectory scratch, DuckDBConnection connection) {
        this.scratch = scratch;
        this.connection = connection;
        staging = new Staging(scratch.directory());
    }

    /** Temporary files go to {@code TMPDIR}, or else to Java's directory for them. */
    public static Database open(long memoryBytes) throws SqlFailure {
        ScratchDirectory scratch = newScratch();
        try {
            Database database = new Database(scratch, connect(memoryBytes, scratch.directory()));
            database.execute("ATTACH ':memory:' AS " + STORE + "; SET TimeZone = 'UTC';"
                    + " SET enable_progress_bar = true; SET enable_progress_bar_print = false;"
                    + " SET allowed_directories = " + localRoots() + "; SET enable_external_access = false");
            return database;
        } catch (SQLException e) {
            scratch.close();
            throw new SqlFailure(e);
        } catch (LinkageError e) {
            scratch.close();
            throw new SqlFailure("cannot load DuckDB's native library for " + OperatingSystem.NAME + " on "
                    + System.getProperty("os.arch") + ": " + (e.getCause() == null ? e : e.getCause()));
        }
    }

    /** The current statement's progress, from 0 to 1, or NaN. Safe to call from any thread. */
    public double progress() {
        DuckDBPreparedStatement statement = running;
        try {
            QueryProgress progress = statement == null ? null : statement.getQueryProgress();
            return progress == null || progress.getPercentage() < 0 ? Double.NaN : progress.getPercentage() / 100;
        } catch (SQLException justEnded) {
            return Double.NaN;
        }
    }

    @Override
    public void close() throws SqlFailure {
        try (scratch) {
            connection.close();
        } catch (SQLException e) {
            throw new SqlFailure(e);
        }
    }

    /** Must be called before any of the user's statements, which could otherwise undo the settings. */
    void lockSettings() throws SQLException {
        // DuckDB itself changes the first to run a pivot.
        execute("SET allowed_configs = ['current_transaction_invalidation_policy', 'threads', 'TimeZone',"
                + " 'preserve_insertion_order']; SET lock_configuration = true");
    }

    void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** Like {@link #execute}, for one statement that may take long. */
    void executeWithProgress(String sql) throws SQLException {
        try (DuckDBPreparedStatement statement = connection.prepare(sql)) {
            running = statement;
            statement.execute();
        } finally {
            running = null;
        }
    }

    PreparedStatement prepare(String sql) throws SQLException {
        return connection.prepareStatement(sql);
    }

    /** The one value of an expression, or the empty string for null. */
    String evaluate(String expression) throws SQLException {
        try (PreparedStatement statement = prepare("SELECT coalesce((" + expression + ")::VARCHAR, '')");
                ResultSet result = statement.executeQuery()) {
            return result.next() ? result.getString(1) : "";
        }
    }

    /** The first column of a query's rows. */
    List<String> texts(String query) throws SQLException {
        List<String> texts = new ArrayList<>();
        try (PreparedStatement statement = prepare(query);
                ResultSet result = statement.executeQuery()) {
            while (result.next()) {
                texts.add(result.getString(1));
            }
        }
        return texts;
    }

    Staging staging() {
        return staging;
    }

    /** Every file is allowed, and no URL. Windows has a root for each drive. */
    private static String localRoots() {
        StringJoiner roots = new StringJoiner(", ", "[", "]");
        for (Path root : FileSystems.getDefault().getRootDirectories()) {
            roots.add(UniqueNames.literal(root.toString()));
        }
        return roots.toString();
    }

    private static ScratchDirectory newScratch() throws SqlFailure {
        String given = System.getenv().getOrDefault("TMPDIR", "");
        Path parent = Path.of(given.isEmpty() ? System.getProperty("java.io.tmpdir") : given);
        try {
            return new ScratchDirectory(parent);
        } catch (IOException e) {
            throw new SqlFailure("cannot create temporary files in " + parent + "; set TMPDIR to a writable directory");
        }
    }

    private static DuckDBConnection connect(long memoryBytes, Path temporary) throws SQLException {
        Properties settings = new Properties();
        settings.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
        settings.setProperty("memory_limit", memoryBytes + "B");
        settings.setProperty("temp_directory", temporary.toString());
        settings.setProperty("enable_external_file_cache", "false");
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        settings.setProperty("extension_directory", NOT_A_DIRECTORY + File.separator + "extensions");
        settings.setProperty("allow_persistent_secrets", "false");
        return (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings);
    }
}

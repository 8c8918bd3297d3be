package dev.ringmark.analysis.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.decoder.EventCursor;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.List;

/** Runs queries as the command does. */
final class Queries {
    private Queries() {}

    static String run(Path traces, ResultFormat format, String sql) throws Exception {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (EventCursor cursor = SampleTrace.open(traces);
                Database database = Database.open(Database.DEFAULT_MEMORY_BYTES)) {
            Query query = Query.prepare(database, sql, cursor);
            query.load(cursor);
            query.run(format, out);
        }
        return out.toString(UTF_8);
    }

    /** The JSON of each row, with single quotes for double ones. */
    static List<String> rows(Path traces, String sql) throws Exception {
        return run(traces, ResultFormat.JSON, sql).replace('"', '\'').lines().toList();
    }
}

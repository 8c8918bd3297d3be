package dev.ringmark.analysis.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ringmark.analysis.sql.BatchFiles;
import dev.ringmark.analysis.sql.Database;
import dev.ringmark.analysis.sql.ParquetTables;
import dev.ringmark.analysis.sql.Query;
import dev.ringmark.analysis.sql.ResultFormat;
import dev.ringmark.decoder.EventCursor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Exports the test traces of the Babeltrace project, which are not part of this one. */
class OutsideTracesTest {
    private final Path folder =
            Path.of("../..").resolve(System.getProperty("ringmark.test.ctfTraces", "../shared/ctf-traces"));
    private final Map<Path, Integer> counts = new LinkedHashMap<>();

    @BeforeEach
    void listTraces() throws IOException {
        Path list = folder.resolve("expected.tsv");
        assumeTrue(Files.exists(list), "there are no outside traces; set ringmark.test.ctfTraces to their folder");
        Files.readAllLines(list).stream()
                .skip(1)
                .map(line -> line.split("\t", -1))
                .forEach(row -> counts.put(folder.resolve(row[0]), Integer.valueOf(row[1])));
        assertThat(counts).isNotEmpty();
    }

    @Test
    void everyEventIsOnTheTimeLine() throws Exception {
        for (Map.Entry<Path, Integer> trace : counts.entrySet()) {
            assertThat(Viewed.inBothFormats(trace.getKey(), 0).stream()
                            .filter(event -> !event.row().endsWith("/losses"))
                            .count())
                    .as("the events of %s", trace.getKey())
                    .isEqualTo((long) trace.getValue());
        }
    }

    /** All traces at once, so that equal names meet. */
    @Test
    void everyEventIsInTheTables(@TempDir Path files) throws Exception {
        try (EventCursor cursor = open();
                Database database = Database.open(Database.DEFAULT_MEMORY_BYTES)) {
            ParquetTables.load(database, cursor, new HashMap<>())
                    .writeTo(new BatchFiles(files, "part", files, files, List.of()));
        }

        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (EventCursor cursor = open();
                Database database = Database.open(Database.DEFAULT_MEMORY_BYTES)) {
            String sql = "SELECT count_if(json_valid(fields)) AS n, (SELECT sum(num_rows) FROM parquet_file_metadata('"
                    + files + "/events/**')) AS exported FROM events";
            Query query = Query.prepare(database, sql, cursor);
            query.load(cursor);
            query.run(ResultFormat.JSON, out);
        }

        int total = counts.values().stream().mapToInt(Integer::intValue).sum();
        assertThat(out.toString(UTF_8)).isEqualTo("{\"n\":" + total + ",\"exported\":" + total + "}\n");
    }

    private EventCursor open() throws Exception {
        return EventCursor.open(List.copyOf(counts.keySet()), damage -> {
            throw new AssertionError(damage.message());
        });
    }
}

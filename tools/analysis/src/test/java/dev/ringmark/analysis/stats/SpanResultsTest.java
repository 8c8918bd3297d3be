package dev.ringmark.analysis.stats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.analysis.MarkerTrace;
import dev.ringmark.analysis.Requests;
import dev.ringmark.analysis.print.CsvPrinter;
import dev.ringmark.analysis.print.JsonPrinter;
import dev.ringmark.analysis.print.TextPrinter;
import dev.ringmark.analysis.print.TreePrinter;
import dev.ringmark.analysis.sql.SampleTrace;
import dev.ringmark.decoder.EventCursor;
import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Results in what {@code print} and {@code stats} give. */
class SpanResultsTest {
    private Path trace;

    @BeforeEach
    void writeTrace(@TempDir Path root) throws Exception {
        trace = Requests.write(root);
    }

    @Test
    void textShowsAResultThroughItsOwnFormat() throws Exception {
        assertThat(lines(TextPrinter::print))
                .map(line -> line.replaceAll(".*shop\\[42] t. |0{15}", ""))
                .containsExactly(
                        "http [begin 1] path /a size 10",
                        "query [span 2 took 20 ns] rows 99 asked rows 1f in 7 ms",
                        "flush [begin 3] to disk",
                        "flush [end 3 took 10 ns] wrote 512 bytes",
                        "http [end 1 took 100 ns] status 200 route /{x}",
                        "http [begin 4] path /b size 20",
                        "http [end 4 took 40 ns, failed: \"boom\"] status 500 route /{x}",
                        "http [begin 5] path /c size 30",
                        "http [end 5 took 30 ns] status null route null",
                        "http [end 6 took 20 ns] status 500 route /lost",
                        "http [begin 7] path /d size 40");
    }

    @Test
    void aResultFormatThatDoesNotFitGivesWayToNames() throws Exception {
        Path metadata = trace.resolve("metadata");
        Files.writeString(metadata, Files.readString(metadata).replace("rows %lx in %ld", "rows %s in %ld"));

        assertThat(lines(TextPrinter::print).get(1)).endsWith("] rows 99 asked rows_2=0x1f in=7 ms");
    }

    @Test
    void jsonAndCsvHaveAResultAmongTheFields() throws Exception {
        List<String> json = lines(JsonPrinter::print);
        List<String> csv = lines((cursor, out) -> new CsvPrinter(cursor, out, false).print());

        assertThat(json.get(1)).endsWith("\"fields\":{\"rows\":99,\"rows_2\":31,\"in\":7}}");
        assertThat(json.get(4)).endsWith("\"fields\":{\"status\":200,\"route\":\"/{x}\"}}");
        assertThat(json.get(8)).endsWith("\"fields\":{\"status\":null,\"route\":null}}");
        assertThat(csv.get(0)).endsWith(",failure,stack,path,size,status,route,rows,rows_2,in,wrote");
        assertThat(csv.get(7)).endsWith(",end,40,\"boom\",,,,500,\"/{x}\",,,,");
    }

    @Test
    void aTreeHasEachResultOnItsSpansLine() throws Exception {
        assertThat(lines(TreePrinter::print))
                .filteredOn(line -> !line.startsWith("shop"))
                .map(line -> line.substring(line.indexOf('Z') + 1).stripLeading())
                .containsExactly(
                        "100 ns  http path /a size 10 status 200 route /{x}",
                        "20 ns    query rows 99 asked rows 1f in 7 ms",
                        "10 ns    flush to disk wrote 512 bytes",
                        "40 ns  http path /b size 20 status 500 route /{x} [failed: \"boom\"]",
                        "30 ns  http path /c size 30 status null route null",
                        "20 ns  http status 500 route /lost",
                        "open  http path /d size 40");
    }

    @Test
    void aSpanCountsOnceWhicheverOfItsEventsHasTheField() throws Exception {
        assertThat(groups("status", false, null))
                .containsExactly("http status=500: 2", "http status=200: 1", "http status=null: 1");
        assertThat(groups("rows_2", false, null)).containsExactly("query rows_2=31: 1");
        assertThat(groups("$tid", false, null)).containsExactly("http $tid=1: 4", "query $tid=1: 1", "flush $tid=1: 1");
    }

    @Test
    void aHistogramJoinsWhatTheBeginningAndTheEndHave() throws Exception {
        assertThat(groups("status", true, null))
                .containsExactly("http status=500: 2 to 40", "http status=200: 1 to 100", "http status=null: 1 to 30");
        assertThat(groups("route", true, "size"))
                .containsExactly("http route=\"/{x}\": 2 to 20", "http route=null: 1 to 30");
        assertThat(groups("path", true, "status"))
                .containsExactly("http path=\"/a\": 1 to 200", "http path=\"/b\": 1 to 500");
        assertThat(groups("$tid", true, "status")).containsExactly("http $tid=1: 2 to 500");
        assertThat(groups(null, true, "status")).containsExactly("http: 3 to 500");
    }

    /** Each group's label and count, and its largest value. */
    private List<String> groups(String by, boolean histogram, String measured) throws Exception {
        try (EventCursor cursor = SampleTrace.open(trace)) {
            return TraceStats.collect(cursor, new Breakdown(by, histogram, measured), 0).groups().takeRows().stream()
                    .map(row -> row.label() + ": " + row.count().total()
                            + (histogram ? " to " + (long) row.shape().max() : ""))
                    .toList();
        }
    }

    private List<String> lines(MarkerTrace.Output output) throws Exception {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (EventCursor cursor = SampleTrace.open(trace)) {
            output.write(cursor, out);
        }
        return out.toString(UTF_8).lines().toList();
    }
}

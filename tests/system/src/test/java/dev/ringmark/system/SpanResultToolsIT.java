package dev.ringmark.system;

import static dev.ringmark.Attribute.result;
import static dev.ringmark.Attribute.threshold;
import static dev.ringmark.Attribute.unit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.Marker;
import dev.ringmark.Span;
import dev.ringmark.Tracepoint;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Program;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The packaged tools, and babeltrace2, on the results that a real recording holds. */
class SpanResultToolsIT {
    private static final String RECEIPT = "00000000-0000-0001-0000-000000000002";

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void printAndBabeltraceShowTheSameResults() throws Exception {
        Path traces = record();

        assertThat(described(sandbox.read()))
                .containsExactly(
                        "http begin {path=/pay}",
                        "query whole {rows=10, rows_2=3, share=0.25, cached=true}",
                        "charge begin {cents=995}",
                        "charge end {receipt=" + RECEIPT + ", fee={cents=30}, tries=2}",
                        "http end {status=200, route=pay}",
                        "http begin {path=/gone}",
                        "http end {status=404, route=null}",
                        "http begin {path=/closed}",
                        "charge begin {cents=1}",
                        "charge end {receipt=null, fee=null, tries=null}",
                        "http end {status=null, route=null}");
        assertThat(output("print", "--tree", traces).lines().skip(1))
                .map(line -> line.replaceFirst("\\S+ +\\S+ \\S+  ", ""))
                .containsExactly(
                        "http path /pay status 200 route pay",
                        "  query rows 10 rows 3 items share 0.25 cached true",
                        "  charge cents=995 receipt=" + RECEIPT + " fee={\"cents\":30} tries=2",
                        "http path /gone status 404 route null",
                        "http path /closed status null route null [failed: \"refused\"]",
                        "  charge cents=1 receipt=null fee=null tries=null");
        assertThat(sandbox.command("babeltrace2", traces).run().assertSilent().output())
                .contains("status = { 404 }", "route = \"pay\"");
    }

    @Test
    void aFilterOnAResultCutsOutWholeSpans() throws Exception {
        Path cut = sandbox.directory().resolve("some.ctf");

        output("export", record(), "--filter", "(status >= 400 && path == \"/g*\") || fee.cents == 30", "-o", cut);

        assertThat(described(sandbox.read(cut)))
                .containsExactly(
                        "charge begin {cents=995}",
                        "charge end {receipt=" + RECEIPT + ", fee={cents=30}, tries=2}",
                        "http begin {path=/gone}",
                        "http end {status=404, route=null}");
    }

    @Test
    void sqlAndParquetHaveAResultInItsSpansRow() throws Exception {
        Path traces = record();
        Path tables = sandbox.directory().resolve("tables.parquet");
        output("export", traces, "-o", tables);
        String columns = "SELECT path, status, route, typeof(status) FROM ";
        String[] rows = {"/pay,200,pay,BIGINT", "/gone,404,,BIGINT", "/closed,,,BIGINT"};

        assertThat(query(columns + "http ORDER BY time")).containsExactly(rows);
        assertThat(query(columns + "'" + tables + "/events/event=http/*/*/*.parquet' ORDER BY time_ns"))
                .containsExactly(rows);
        assertThat(query("SELECT cents, receipt, fee.cents, tries FROM charge ORDER BY time"))
                .containsExactly("995," + RECEIPT + ",30,2", "1,,,");
    }

    @Test
    void statsExplainAndTheTimeLineJoinFieldsAndResults() throws Exception {
        Path traces = record();
        Path timeLine = sandbox.directory().resolve("trace.json");
        output("export", traces, "-o", timeLine);

        assertThat(output("stats", traces, "--by", "path", "--histogram", "status"))
                .containsPattern("404 +http path=\"/gone\"")
                .doesNotContain("/closed");
        assertThat(output("explain", traces, "-e", "http", "--filter", "status == 200"))
                .contains("http path /pay status 200 route pay", "charge cents=995 receipt=" + RECEIPT)
                .doesNotContain("/gone");
        assertThat(Files.readString(timeLine)).contains("\"args\":{\"path\":\"/gone\",\"status\":404,\"route\":null}");
    }

    @Test
    void aRunningProcessListsItsResults() throws Exception {
        Child shop = sandbox.java(Shop.class, "wait").start();

        String listed = output("list", shop.awaitPause("served").process().pid());

        assertThat(listed)
                .contains(
                        "  result type   status %d route %s\n  result        int64? status, string route\n",
                        "int64? rows_2 [items]",
                        "  result type   " + Shop.Outcome.class.getName() + "\n",
                        "  result        uuid receipt, record fee, int32 fee.cents, int32? tries\n");
    }

    private Path record() throws IOException, InterruptedException {
        sandbox.java(Shop.class).recordingItself().run().assertClean();
        return sandbox.output();
    }

    private String output(Object... arguments) throws IOException, InterruptedException {
        return sandbox.tool(arguments).run().assertStatus(0).output();
    }

    private List<String> query(String sql) throws IOException, InterruptedException {
        return output("sql", sandbox.output(), "--format=csv", sql)
                .replace("\"", "")
                .lines()
                .skip(1)
                .toList();
    }

    private static List<String> described(Trace trace) {
        return trace.events().stream()
                .map(event -> event.name() + " " + event.phase() + " " + event.fields())
                .toList();
    }

    static final class Shop {
        record Charge(long cents) {}

        record Fee(int cents) {}

        record Outcome(UUID receipt, Fee fee, int tries) {}

        static final Marker HTTP = Marker.define("http", "path %s", result("status %d route %s"));
        static final Marker QUERY = Marker.define(
                "query",
                "rows %d",
                result("rows %d share %.2f cached %b"),
                unit("rows_2", "items"),
                threshold(Duration.ZERO));
        static final Tracepoint<Charge> CHARGE = Tracepoint.define("charge", Charge.class, result(Outcome.class));

        public static void main(String[] args) throws IOException {
            try (Span request = HTTP.span("/pay")) {
                QUERY.span(10).end(3, 0.25, true);
                CHARGE.span(new Charge(995)).end(new Outcome(new UUID(1, 2), new Fee(30), 2));
                request.end(200, "pay");
            }
            HTTP.span("/gone").end(404, null);
            try (Span request = HTTP.span("/closed")) {
                CHARGE.span(new Charge(1)).close();
                request.fail("refused");
            }
            if (args.length > 0) {
                Program.pause("served");
            }
        }
    }
}

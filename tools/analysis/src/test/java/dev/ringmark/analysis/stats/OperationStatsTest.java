package dev.ringmark.analysis.stats;

import static dev.ringmark.format.SpanPart.BEGIN;
import static dev.ringmark.format.SpanPart.END;
import static dev.ringmark.format.SpanPart.WHOLE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.analysis.Routes;
import dev.ringmark.analysis.spans.BoundedOperations;
import dev.ringmark.analysis.sql.SampleTrace;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.format.EventType;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OperationStatsTest {
    @TempDir
    Path root;

    @Test
    void operationsStandBelowTheirNameWithTheMostTimeFirst() throws Exception {
        TraceStats stats = collect(Routes.write(root));
        ByteArrayOutputStream json = new ByteArrayOutputStream();
        StatsJson.write(stats, json);

        assertThat(text(stats)).contains("""
                Spans  Failed     p50     p99   p99.9     Max  Span
                    4       1   40 ns  300 ns  300 ns  300 ns  http:server (1 in flight)
                    1       0  300 ns  300 ns  300 ns  300 ns    GET /b\\x1b
                    2       1   40 ns  100 ns  100 ns  100 ns    GET /a
                """, "  http:server GET /a in shop", "  http:server POST in shop");
        assertThat(json.toString(UTF_8).replace('"', '\''))
                .contains(
                        "'by_span':[{'name':'http:server','count':4,",
                        "{'name':'http:server','operation':'GET /a','count':2,'failed':1,'total_ns':140,'p50_ns':40,",
                        "{'name':'jdbc:query','operation':'select ?','count':1,",
                        "'slowest':[{'name':'job','id'",
                        "'in_flight':[{'name':'http:server','operation':'POST',");
    }

    @Test
    void statementsThatAreAllDifferentAreBoundedAndLeaveRoomForRoutes() throws Exception {
        SampleTrace trace = new SampleTrace(root);
        EventType query = Routes.defineQuery(trace);
        EventType server = Routes.defineServer(trace);
        for (int i = 0; i < 6000; i++) {
            trace.span(query, WHOLE, 10, 1, 1L, 1L, null, "select " + i);
        }
        TraceStats stats = collect(trace.span(server, BEGIN, 20, 1, 2L, "GET")
                .span(server, END, 30, 1, 2L, 10L, null, "/late")
                .write());

        assertThat(stats.spans().byOperation())
                .map(row -> row.count() + " " + row.operation().label())
                .hasSize(BoundedOperations.MAX_PER_NAME + 2)
                .startsWith("4000 (other operations)", "1 GET /late");
        assertThat(text(stats)).contains("  (1,976 more; --format json lists all)");
    }

    @Test
    void topShowsThemAndResetsThemWithoutLosingABeginning() throws Exception {
        try (EventCursor cursor = SampleTrace.open(Routes.write(root))) {
            LiveStats stats = new LiveStats(cursor, Breakdown.NONE, true, 0);
            stats.readUpTo(3);
            stats.endInterval(1, 0);
            assertThat(stats.text(20)).contains("20 ns    select ?\n");

            stats.readUpTo(1);
            stats.endInterval(2, 0);
            assertThat(stats.text(20)).contains("100 ns    GET /a\n").doesNotContain("select");
        }
    }

    private static TraceStats collect(Path trace) throws Exception {
        try (EventCursor cursor = SampleTrace.open(trace)) {
            return TraceStats.collect(cursor);
        }
    }

    private static String text(TraceStats stats) throws Exception {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        StatsText.write(stats, out);
        return out.toString(UTF_8);
    }
}

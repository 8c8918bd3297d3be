package dev.ringmark.analysis.sql;

import static dev.ringmark.analysis.sql.Queries.rows;
import static dev.ringmark.format.SpanPart.BEGIN;
import static dev.ringmark.format.SpanPart.END;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.analysis.Requests;
import dev.ringmark.format.EventType;
import java.nio.file.Path;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResultColumnsTest {
    @TempDir
    Path root;

    @Test
    void aResultIsInItsSpansRow() throws Exception {
        Path trace = Requests.write(root);

        assertThat(rows(trace, "SELECT path, status, route, duration_ns AS ns FROM http ORDER BY time"))
                .containsExactly(
                        "{'path':'/a','status':200,'route':'/{x}','ns':100}",
                        "{'path':'/b','status':500,'route':'/{x}','ns':40}",
                        "{'path':'/c','status':null,'route':null,'ns':30}",
                        "{'path':null,'status':500,'route':'/lost','ns':20}",
                        "{'path':'/d','status':null,'route':null,'ns':null}");
        assertThat(rows(trace, "SELECT sum(status) AS n FROM http")).containsExactly("{'n':1200}");
        assertThat(rows(trace, "SELECT rows, rows_2 FROM query")).containsExactly("{'rows':99,'rows_2':31}");
    }

    @Test
    void theFieldsOfASpanIncludeItsResultAndThoseOfAnEventAreItsOwn() throws Exception {
        Path trace = Requests.write(root);

        assertThat(rows(trace, "SELECT fields AS f FROM spans ORDER BY time"))
                .containsExactly(
                        "{'f':{'path':'/a','size':10,'status':200,'route':'/{x}'}}",
                        "{'f':{'rows':99,'rows_2':31,'in':7}}",
                        "{'f':{'wrote':512}}",
                        "{'f':{'path':'/b','size':20,'status':500,'route':'/{x}'}}",
                        "{'f':{'path':'/c','size':30,'status':null,'route':null}}",
                        "{'f':{'status':500,'route':'/lost'}}",
                        "{'f':{'path':'/d','size':40}}");
        assertThat(rows(trace, "SELECT fields AS f FROM events WHERE span_id LIKE '%1' ORDER BY time"))
                .containsExactly("{'f':{'path':'/a','size':10}}", "{'f':{'status':200,'route':'/{x}'}}");
    }

    /** An end that comes before its beginning takes the way of those that do not fit in memory. */
    @Test
    void halvesThatTheDatabasePairsKeepTheirResult() throws Exception {
        SampleTrace trace = new SampleTrace(root);
        EventType http = trace.defineSpans("http", "path %s", "status %ld route %s", false, Map.of());
        EventType bare = trace.defineSpans("bare", "", "n %ld", false, Map.of());
        EventType plain = trace.defineSpans("plain", "", false);
        trace.span(http, END, 10, 2, 1L, 0L, null, OptionalLong.of(404), null)
                .span(http, BEGIN, 10, 1, 1L, "/é}")
                .span(bare, END, 20, 2, 2L, 0L, null, OptionalLong.of(5))
                .span(bare, BEGIN, 20, 1, 2L)
                .span(plain, END, 30, 2, 3L, 0L, null)
                .span(plain, BEGIN, 30, 1, 3L)
                .span(plain, END, 40, 2, 4L, 0L, null);

        assertThat(rows(
                        trace.write(),
                        "SELECT path, status, tid FROM http; SELECT fields AS f FROM spans ORDER BY time"))
                .containsExactly(
                        "{'path':'/é}','status':404,'tid':1}",
                        "{'f':{'path':'/é}','status':404,'route':null}}",
                        "{'f':{'n':5}}",
                        "{'f':{}}",
                        "{'f':null}");
    }
}

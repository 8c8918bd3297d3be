package dev.ringmark.analysis.sql;

import static dev.ringmark.analysis.sql.Queries.rows;
import static dev.ringmark.format.SpanPart.BEGIN;
import static dev.ringmark.format.SpanPart.END;
import static dev.ringmark.format.SpanPart.WHOLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.analysis.spans.SpanPairs;
import dev.ringmark.analysis.sql.staging.StagedFile;
import dev.ringmark.analysis.sql.staging.StagedType;
import dev.ringmark.analysis.sql.staging.Staging;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.format.EventType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the tables hold. */
class TablesTest {
    private static final String VALUES =
            "SELECT * EXCLUDE (time, host, service, pid, thread, tid, cpu, trace_id, stack)";

    @TempDir
    Path root;

    @Test
    void anEventHasTypedColumnsAndAnExactTime() throws Exception {
        SampleTrace trace = new SampleTrace(root);
        EventType order = trace.define("shop:order", "id %ld total %f paid %b symbol %s");
        trace.event(order, 1, 7, Long.MIN_VALUE, 0.1, true, "ACME").lose(9, 17).write();

        assertThat(rows(root, "FROM \"shop:order\"; FROM losses; SELECT name, fields, level FROM events"))
                .containsExactly(
                        "{'time':'2023-11-14T22:14:00.000000001Z','id':-9223372036854775808,'total':0.1,'paid':true,"
                                + "'symbol':'ACME','host':'host','service':'shop','pid':42,'thread':'t7','tid':7,"
                                + "'cpu':null,'trace_id':null,'stack':null}",
                        "{'time':'2023-11-14T22:14:00.000000009Z','since':'2023-11-14T22:14:00.000000000Z','events':17,"
                                + "'packets':0,'cause':'rings_full','skipped':false,'host':'host','service':'shop','pid':42}",
                        "{'name':'shop:order','fields':{'id':-9223372036854775808,'total':0.1,'paid':true,"
                                + "'symbol':'ACME'},'level':'info'}");
    }

    @Test
    void textKeepsItsNulsAndLosesOnlyBytesThatAreNotUtf8() throws Exception {
        SampleTrace trace = new SampleTrace(root);
        EventType type = trace.define("e", "s %s");
        for (Object text : new Object[] {"a\0b and more than twelve", new byte[] {'a', -1, 'b'}, "", null, "é😀"}) {
            trace.event(type, 1, 1, text);
        }

        assertThat(rows(
                        trace.write(),
                        "SELECT s, e.s IS NOT DISTINCT FROM (fields ->> 's') AS same"
                                + " FROM e POSITIONAL JOIN events"))
                .containsExactly(
                        "{'s':'a\\u0000b and more than twelve','same':true}",
                        "{'s':'a\uFFFDb','same':true}",
                        "{'s':'','same':true}",
                        "{'s':null,'same':true}",
                        "{'s':'é😀','same':true}");
    }

    @Test
    void everyNameGetsATableOfItsOwn() throws Exception {
        SampleTrace trace = new SampleTrace(root);
        List<String> names =
                List.of("Tick", "tick", "tick_2", "spans", "a:b", "a_b", "x\"; DROP VIEW events; --'", "../é");
        for (int i = 0; i < names.size(); i++) {
            trace.event(trace.define(names.get(i), "n %ld"), i, 1, (long) i);
        }
        trace.write();

        assertThat(rows(root, """
                        SELECT [(SELECT n FROM "Tick"), (SELECT n FROM tick_3), (SELECT n FROM tick_2),
                            (SELECT n FROM spans_2), (SELECT n FROM "a:b"), (SELECT n FROM a_b_2), (SELECT n FROM a_b),
                            (SELECT n FROM "x""; DROP VIEW events; --'"), (SELECT n FROM "../é"),
                            (SELECT count(*) FROM events)] AS n""")).containsExactly("{'n':[0,1,2,3,4,4,5,6,7,8]}");
    }

    @Test
    void fieldsGiveWayToTheCommonColumnsAndToEachOther() throws Exception {
        SampleTrace.foreign(
                root, "u8 x; u8 y;", "u8 _time; u8 PID; u8 x; u8 X; u8 field_time;", "01 02 03 04 05 06 07");

        assertThat(rows(root, VALUES + " FROM e; SELECT context FROM events"))
                .containsExactly(
                        "{'field_time_2':3,'field_PID':4,'x':5,'X_2':6,'field_time':7,'context_x':1,'y':2}",
                        "{'context':{'x':1,'y':2}}");
    }

    @Test
    void foreignValuesKeepTheirShape() throws Exception {
        SampleTrace.foreign(
                root,
                "",
                "u64 big; enum : u8 { a, b } tag; variant <tag> { u8 a; string b; } v; enum : u8 { a } unlabelled;"
                        + " struct { u64 n; s8 xs[2]; } items[1]; struct { u8 k; u8 K; } cased; struct {} none; u8 last;",
                "ffffffffffffffff 01 686900 09 feffffffffffffff ff02 0304 05");

        assertThat(rows(
                        root,
                        VALUES + " FROM e; SELECT items[1].xs[1] AS x, typeof(items) AS t, typeof(v) AS v FROM e"))
                .containsExactly(
                        "{'big':18446744073709551615,'tag':'b','v':'hi','unlabelled':'9',"
                                + "'items':[{'n':18446744073709551614,'xs':[-1,2]}],'cased':{'k':3,'K':4},'none':{},'last':5}",
                        "{'x':-1,'t':'STRUCT(n UBIGINT, xs BIGINT[])[]','v':'JSON'}");
    }

    @Test
    void definitionsOfOneNameShareATableThatHoldsAllTheirValues() throws Exception {
        SampleTrace.foreign(root.resolve("1"), "", "s8 n; u8 t; u8 j; u8 old;", "ff 01 02 03");
        SampleTrace.foreign(root.resolve("2"), "", "string t; u64 n; u8 j[1]; u8 new;", "7800 ffffffffffffffff 04 05");

        assertThat(rows(root, VALUES + " FROM e"))
                .containsExactly(
                        "{'n':-1,'t':'1','j':2,'old':3,'new':null}",
                        "{'n':18446744073709551615,'t':'x','j':[4],'old':null,'new':5}");
    }

    @Test
    void aSpanIsOneRowWhicheverOfItsEventsAreThere() throws Exception {
        SampleTrace trace = new SampleTrace(root);
        EventType query = trace.defineSpans("query", "n %ld", false);
        EventType slow = trace.defineSpans("slow", "n %ld", true);
        trace.span(query, BEGIN, 11, 1, 1L, 100L)
                .span(query, BEGIN, 12, 1, 2L, 200L)
                .span(query, END, 20, 2, 1L, 10L, "timeout")
                .span(query, END, 30, 2, 3L, 7L, null)
                .span(query, END, 40, 2, 4L, 0L, null)
                .span(query, BEGIN, 40, 1, 4L, 400L)
                .span(slow, WHOLE, 50, 3, 5L, 45L, null, 500L)
                .write();
        String outcome =
                "epoch_ns(time) % 100 AS t, epoch_ns(end_time) % 100 AS e, duration_ns AS d, failure AS f, tid";

        assertThat(rows(root, "SELECT " + outcome + ", fields FROM spans ORDER BY span_id"))
                .containsExactly(
                        "{'t':10,'e':20,'d':10,'f':'timeout','tid':1,'fields':{'n':100}}",
                        "{'t':12,'e':null,'d':null,'f':null,'tid':1,'fields':{'n':200}}",
                        "{'t':23,'e':30,'d':7,'f':null,'tid':2,'fields':null}",
                        "{'t':40,'e':40,'d':0,'f':null,'tid':1,'fields':{'n':400}}",
                        "{'t':5,'e':50,'d':45,'f':null,'tid':3,'fields':{'n':500}}");
        assertThat(rows(root, "SELECT list([n, duration_ns] ORDER BY time) AS l FROM query"))
                .containsExactly("{'l':[[100,10],[200,null],[null,7],[400,0]]}");
        assertThat(rows(root, "SELECT string_agg(span_phase[1], '') AS p FROM events"))
                .containsExactly("{'p':'bbeeebw'}");
    }

    @Test
    void spansPairUpBeyondWhatMemoryHolds() throws Exception {
        SampleTrace trace = new SampleTrace(root);
        EventType type = trace.defineSpans("open", "n %ld pad %s", false);
        int count = SpanPairs.MAX_IN_FLIGHT + 50;
        String pad = "x".repeat(300);
        for (long id = 0; id < count; id++) {
            trace.span(type, BEGIN, 0, 1, id, id, pad);
        }
        for (long id = 0; id < count; id++) {
            trace.span(type, END, count, 2, id, id, null);
        }

        assertThat(rows(
                        trace.write(),
                        "SELECT count(*) AS n, count_if(n = duration_ns AND len(pad) = 300 AND tid = 1)"
                                + " AS paired FROM open"))
                .containsExactly("{'n':" + count + ",'paired':" + count + "}");
    }

    @Test
    void stagedFilesKeepEveryValueOverManyRowGroups() throws Exception {
        StagedFile file = new Staging(root).newFile(List.of(StagedType.SIGNED, StagedType.LABEL, StagedType.LABEL));
        int count = 1_000_000;
        for (int i = 0; i < count; i++) {
            file.add(i);
            file.add(i < 100_000 ? "n" + i : "same");
            if (i % 7 < 2 || i > count / 2) {
                file.addNull();
            } else {
                file.add("é" + i % 300);
            }
            file.endRow();
        }
        String sql = "SELECT count_if(c0 = file_row_number AND c1 = if(c0 < 100000, 'n' || c0, 'same') AND c2 IS NOT"
                + " DISTINCT FROM if(c0 % 7 < 2 OR c0 > 500000, NULL, 'é' || c0 % 300)) FROM read_parquet('"
                + file.finish() + "', file_row_number = true)";

        try (Database database = Database.open(Database.DEFAULT_MEMORY_BYTES)) {
            assertThat(database.evaluate(sql)).isEqualTo(Integer.toString(count));
        }
    }

    @Test
    void parquetFilesHoldTheTablesWithTheirTypes() throws Exception {
        Path traces = root.resolve("traces");
        SampleTrace trace = new SampleTrace(traces.resolve("own"));
        trace.define("never", "");
        trace.event(trace.define("../it's:odd", "s %s"), 1, 1, "a\0b")
                .span(trace.defineSpans("slow", "", true), WHOLE, 9, 1, 1L, 4L, null)
                .write();
        SampleTrace.foreign(traces.resolve("1"), "", "s8 n; u64 big; struct { u8 a[1]; } s;", "ff ffffffffffffffff 01");
        SampleTrace.foreign(traces.resolve("2"), "", "u64 n;", "ffffffffffffffff");
        Path files = Files.createDirectory(root.resolve("files"));

        try (EventCursor cursor = SampleTrace.open(traces);
                Database database = Database.open(Database.DEFAULT_MEMORY_BYTES)) {
            ParquetTables.load(database, cursor, new HashMap<>())
                    .writeTo(new BatchFiles(files, "part", files, files, List.of()));
        }

        assertThat(files.resolve("events").toFile().list())
                .containsExactlyInAnyOrder("event=..%2Fit%27s%3Aodd", "event=e", "event=slow");
        String read = " FROM read_parquet('" + files + "/events/%s/**', union_by_name = true)";
        assertThat(rows(
                        traces,
                        "SELECT event, date, host, s, epoch_us(time) AS us, time_ns" + read.formatted("event=.*")))
                .containsExactly(
                        "{'event':'../it's:odd','date':'2023-11-14','host':'host','s':'a\\u0000b','us':1700000040000000,'time_ns':1700000040000000001}");
        assertThat(rows(traces, "SELECT time_ns, duration_ns, span_id" + read.formatted("event=slow")))
                .isEqualTo(rows(traces, "SELECT epoch_ns(time) AS time_ns, duration_ns, span_id FROM slow"));
        assertThat(rows(traces, "SELECT host, n, n_2, big, s" + read.formatted("event=e") + " ORDER BY n"))
                .containsExactly(
                        "{'host':'unknown','n':-1,'n_2':null,'big':18446744073709551615,'s':{'a':[1]}}",
                        "{'host':'unknown','n':null,'n_2':18446744073709551615,'big':null,'s':null}");
        assertThat(rows(traces, "SELECT DISTINCT compression FROM parquet_metadata('" + files + "/**')"))
                .containsExactly("{'compression':'ZSTD'}");
    }
}

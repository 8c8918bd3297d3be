package dev.ringmark.analysis.stats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.analysis.MarkerTrace;
import dev.ringmark.format.LossCause;
import dev.ringmark.format.SpanPart;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatsTest {
    private static final MarkerTrace.Output TEXT = (cursor, out) -> StatsText.write(TraceStats.collect(cursor), out);
    private static final MarkerTrace.Output JSON = (cursor, out) -> StatsJson.write(TraceStats.collect(cursor), out);

    @TempDir
    Path root;

    @Test
    void countsByNameProcessAndThread() throws Exception {
        MarkerTrace trace = new MarkerTrace(root)
                .define("a", "")
                .event(2, null)
                .define("b", "")
                .event(1, "main")
                .lose(LossCause.RINGS_FULL, 1700)
                .define("b", "n %d")
                .event(1, null, 5L);

        assertThat(trace.render(TEXT)).isEqualTo("""
                Events    3
                Lost      1,700 (rings_full 1,700)
                Bytes     287
                First     2023-11-14T22:14:00.000000000Z
                Last      2023-11-14T22:14:00.000000003Z
                Duration  0.000000003 s
                Rate      1,000,000,000 events/s

                Events  Share       Rate/s  Bytes  Event
                     2  66.7%  666,666,667     33  b
                     1  33.3%  333,333,333     10  a

                Events   Share         Rate/s  Bytes  Process
                     3  100.0%  1,000,000,000     43  shop[42] (1,700 lost)

                Events  Share       Rate/s  Bytes  Thread
                     2  66.7%  666,666,667     33  main
                     1  33.3%  333,333,333     10  #2
                """);
        assertThat(trace.render(JSON)).isEqualTo("""
                {"events":3,"lost":1700,"lost_by_cause":{"rings_full":1700},"lost_packets":0,\
                "skipped":0,"skipped_by_cause":{},"bytes":287,"event_bytes":43,\
                "first_time":"2023-11-14T22:14:00.000000000Z","last_time":"2023-11-14T22:14:00.000000003Z",\
                "duration_ns":3,"rate":1000000000,\
                "by_event":[{"name":"b","events":2,"rate":6.666666666666666E8,"bytes":33},\
                {"name":"a","events":1,"rate":3.333333333333333E8,"bytes":10}],\
                "by_process":[{"service":"shop","pid":42,"events":3,"rate":1000000000,"bytes":43,"lost":1700,"skipped":0}],\
                "by_thread":[{"service":"shop","pid":42,"thread":"main","tid":1,"events":2,"rate":6.666666666666666E8,"bytes":33},\
                {"service":"shop","pid":42,"thread":"#2","tid":2,"events":1,"rate":3.333333333333333E8,"bytes":10}],\
                "other_thread_events":0,"by_span":[],"by_operation":[],\
                "slowest":[],"in_flight":[],"in_flight_forgotten":0}
                """);
    }

    @Test
    void givesPercentilesOfAFieldForEachValueOfAnother() throws Exception {
        MarkerTrace trace = new MarkerTrace(root).define("order", "side %s qty %d");
        for (long qty = 1; qty <= 1000; qty++) {
            trace.event(1, null, "../buy", qty);
        }
        trace.event(1, null, "sell", -7L);
        Breakdown breakdown = new Breakdown("side", true, "qty");
        List<String> refused = new ArrayList<>();
        Path plots = root.resolve("plots");

        String text = trace.render((cursor, out) -> {
            TraceStats stats = TraceStats.collect(cursor, breakdown, 0);
            assertThat(HgrmFiles.write(stats.groups(), plots, refused::add))
                    .containsExactly(plots.resolve("order_side=.._buy.hgrm"));
            StatsText.write(stats, out);
        });

        assertThat(text).endsWith("""
                Count  Min  Mean  p50  p90  p99  p99.9    Max  qty of
                1,000    1   501  500  900  990    999  1,000  order side="../buy"
                    1   -7    -7   -7   -7   -7     -7     -7  order side="sell"
                """);
        assertThat(refused).singleElement().asString().startsWith("order side=\"sell\" gets no .hgrm file");
        assertThat(Files.readString(plots.resolve("order_side=.._buy.hgrm")))
                .containsPattern("\n +500\\.\\d+ 0\\.500000000000 +500 ")
                .containsPattern("Max += +1000\\.\\d+, Total count += +1000]");
    }

    @Test
    void listsTheSlowestSpansWithTheirBeginnings() throws Exception {
        MarkerTrace trace = new MarkerTrace(root).defineSpans("query", 1);
        long id = 0;
        for (long durationNs : new long[] {30, 5000, 10, 5000, 40, 7}) {
            trace.span(SpanPart.WHOLE, ++id, durationNs, id == 4 ? "timeout" : null);
        }

        assertThat(trace.render((cursor, out) -> StatsText.write(TraceStats.collect(cursor, Breakdown.NONE, 3), out)))
                .endsWith("""
                                         Began   Took                Id  Slowest spans
                2023-11-14T22:13:59.999995001Z   5 us  0000000000000002  query in shop[42] #1
                2023-11-14T22:13:59.999995003Z   5 us  0000000000000004  query (failed) in shop[42] #1
                2023-11-14T22:13:59.999999964Z  40 ns  0000000000000005  query in shop[42] #1
                """);
    }

    @Test
    void aTraceWithoutEventsHasNoTimes() throws Exception {
        MarkerTrace trace = new MarkerTrace(root);

        assertThat(trace.render(TEXT)).isEqualTo("Events    0\nLost      0\nBytes     76\n");
        assertThat(trace.render(JSON)).contains("\"first_time\":null,\"last_time\":null,\"duration_ns\":0");
    }

    @Test
    void saysWhenTheThreadTableIsCapped() throws Exception {
        MarkerTrace trace = new MarkerTrace(root).define("a", "");
        for (int thread = 0; thread < TraceStats.MAX_THREADS + 25; thread++) {
            trace.event(thread, null);
        }

        assertThat(trace.render(TEXT))
                .contains("(9,990 more)")
                .contains("first 10,000 are not counted one by one. They have 25 events.");
        assertThat(trace.render(JSON)).startsWith("{\"events\":10025,").contains("\"other_thread_events\":25,");
    }
}

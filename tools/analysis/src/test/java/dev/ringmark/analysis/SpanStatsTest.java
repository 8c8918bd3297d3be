package dev.ringmark.analysis;

import static dev.ringmark.format.RecordedType.NO_THRESHOLD;
import static dev.ringmark.format.SpanPart.BEGIN;
import static dev.ringmark.format.SpanPart.END;
import static dev.ringmark.format.SpanPart.WHOLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.analysis.stats.SpanStats;
import dev.ringmark.analysis.stats.StatsJson;
import dev.ringmark.analysis.stats.StatsText;
import dev.ringmark.analysis.stats.TraceStats;
import dev.ringmark.format.LossCause;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpanStatsTest {
    private static final MarkerTrace.Output TEXT = (cursor, out) -> StatsText.write(TraceStats.collect(cursor), out);
    private static final MarkerTrace.Output JSON = (cursor, out) -> StatsJson.write(TraceStats.collect(cursor), out);

    @TempDir
    Path root;

    @Test
    void showsDurationsThresholdsAndWhatIsInFlight() throws Exception {
        MarkerTrace trace = new MarkerTrace(root)
                .defineSpans("query", NO_THRESHOLD)
                .span(BEGIN, 1L)
                .span(BEGIN, 2L)
                .span(END, 2L, 1500L, "timeout")
                .span(END, 3L, 20L, null)
                .span(BEGIN, 3L)
                .defineSpans("slow", 1_000_000)
                .span(WHOLE, 4L, 1_957_541L, null)
                .defineSpans("rare", 2_000_000_000)
                .lose(LossCause.RINGS_FULL, 1);

        assertThat(trace.render(TEXT)).endsWith("""

                Spans  Failed      p50      p99    p99.9          Max  Span
                    2       1    20 ns   1.5 us   1.5 us       1.5 us  query (1 in flight)
                    1       0  1.96 ms  1.96 ms  1.96 ms  1.957541 ms  slow (spans under 1 ms left out)
                    0       0        -        -        -            -  rare (spans under 2 s left out)

                                         Began         Took                Id  Slowest spans
                2023-11-14T22:13:59.998042464Z  1.957541 ms  0000000000000004  slow in shop[42] #1
                2023-11-14T22:13:59.999998502Z       1.5 us  0000000000000002  query (failed) in shop[42] #1
                2023-11-14T22:13:59.999999983Z        20 ns  0000000000000003  query in shop[42] #1

                In flight: 1 began and never ended, or their ends were lost
                                         Began  Open for                Id  Span
                2023-11-14T22:14:00.000000000Z      5 ns  0000000000000001  query in shop[42] #1
                """);
        assertThat(trace.render(JSON)).contains("""
                "by_span":[{"name":"query","count":2,"failed":1,"in_flight":1,\
                "p50_ns":20,"p99_ns":1500,"p999_ns":1500,"max_ns":1500},\
                {"name":"slow","count":1,"failed":0,"in_flight":0,\
                "p50_ns":1957541,"p99_ns":1957541,"p999_ns":1957541,"max_ns":1957541,"threshold_ns":1000000},\
                {"name":"rare","count":0,"failed":0,"in_flight":0,"threshold_ns":2000000000}],"by_operation":[],\
                "slowest":[{"name":"slow","id":"0000000000000004","time":"2023-11-14T22:13:59.998042464Z",\
                "duration_ns":1957541,"failed":false,"service":"shop","pid":42,"thread":"#1","tid":1},\
                """).endsWith("""
                "in_flight":[{"name":"query","id":"0000000000000001","time":"2023-11-14T22:14:00.000000000Z",\
                "service":"shop","pid":42,"thread":"#1","tid":1}],"in_flight_forgotten":0}
                """);
    }

    @Test
    void saysWhenItForgotTheOldestBeginnings() throws Exception {
        MarkerTrace trace = new MarkerTrace(root).defineSpans("leak", NO_THRESHOLD);
        for (long id = 0; id < SpanStats.MAX_IN_FLIGHT + 7; id++) {
            trace.span(BEGIN, id);
        }

        assertThat(trace.render(TEXT))
                .contains("In flight: 100,000 began", "0000000000000007  leak", "(99,980 more", "the oldest 7 were not")
                .doesNotContain("0000000000000006");
    }

    @Test
    void thousandsOfNamesKeepTheirPercentilesWhateverTheDurations() throws Exception {
        MarkerTrace trace = new MarkerTrace(root);
        for (int name = 0; name < 2000; name++) {
            trace.defineSpans("span" + name, 0);
            for (long durationNs : new long[] {0, 123_456, -1}) {
                trace.span(WHOLE, 1L, durationNs, null);
            }
        }
        List<SpanStats.Named> names = new ArrayList<>();

        trace.render(
                (cursor, out) -> names.addAll(TraceStats.collect(cursor).spans().byName()));

        assertThat(names).hasSize(2000).allSatisfy(named -> {
            assertThat(named.durations().p50Ns()).isBetween(123_456L, 124_690L);
            assertThat(named.durations().maxNs()).isEqualTo(Long.MAX_VALUE);
        });
    }
}

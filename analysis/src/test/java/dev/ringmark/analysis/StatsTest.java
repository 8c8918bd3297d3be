package dev.ringmark.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.format.LossCause;
import java.nio.file.Path;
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

                Events   Share  Event
                     2   66.7%  b
                     1   33.3%  a

                Events   Share  Process
                     3  100.0%  shop[42] (1,700 lost)

                Events   Share  Thread
                     2   66.7%  main
                     1   33.3%  #2
                """);
        assertThat(trace.render(JSON)).isEqualTo("""
                {"events":3,"lost":1700,"lost_by_cause":{"rings_full":1700},"skipped":0,"skipped_by_cause":{},"bytes":287,\
                "first_time":"2023-11-14T22:14:00.000000000Z","last_time":"2023-11-14T22:14:00.000000003Z",\
                "duration_ns":3,"by_event":[{"name":"b","events":2},{"name":"a","events":1}],\
                "by_process":[{"service":"shop","pid":42,"events":3,"lost":1700,"skipped":0}],\
                "by_thread":[{"service":"shop","pid":42,"thread":"main","tid":1,"events":2},\
                {"service":"shop","pid":42,"thread":"#2","tid":2,"events":1}],"other_thread_events":0,\
                "by_span":[],"in_flight":[],"in_flight_forgotten":0}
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

        assertThat(trace.render(TEXT)).contains("(9,990 more)").contains("25    0.2%  (threads after the first 10,000");
        assertThat(trace.render(JSON)).startsWith("{\"events\":10025,").contains("\"other_thread_events\":25,");
    }
}

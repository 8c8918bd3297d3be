package dev.ringmark.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.analysis.print.JsonPrinter;
import dev.ringmark.analysis.print.TextPrinter;
import dev.ringmark.analysis.stats.StatsJson;
import dev.ringmark.analysis.stats.StatsText;
import dev.ringmark.analysis.stats.TraceStats;
import dev.ringmark.format.LossCause;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a recording's options do to its trace: skips, stack traces and omitted fields. */
class SelectedEventsTest {
    @TempDir
    Path root;

    @Test
    void skipsAreCountedApartFromLosses() throws Exception {
        MarkerTrace trace = new MarkerTrace(root)
                .define("a", "")
                .event(1, "main")
                .lose(LossCause.SAMPLED_OUT, 7)
                .lose(LossCause.OVERWRITTEN, 2);

        assertThat(trace.render(TextPrinter::print))
                .contains("-- skipped 7 events (sampled_out) since", "-- lost 2 events (overwritten) since");
        assertThat(trace.render((cursor, out) -> StatsText.write(TraceStats.collect(cursor), out)))
                .contains(
                        "Lost      2 (overwritten 2)\nSkipped   7 (sampled_out 7)\n", "shop[42] (2 lost) (7 skipped)");
        assertThat(trace.render((cursor, out) -> StatsJson.write(TraceStats.collect(cursor), out)))
                .contains("\"lost\":2,\"lost_by_cause\":{\"overwritten\":2},\"lost_packets\":0,\"skipped\":7,"
                        + "\"skipped_by_cause\":{\"sampled_out\":7}");
    }

    @Test
    void aStackTraceIsIndentedLinesOrAnArray() throws Exception {
        MarkerTrace trace = new MarkerTrace(root)
                .defineWithStack("a", "n %d")
                .event(1, "main", new MarkerTrace.Stack("A.b(A.java:1)\nA.\033[2J(A.java:2)\n"), 5L)
                .event(1, null, new MarkerTrace.Stack(""), 6L);

        assertThat(trace.render(TextPrinter::print)).isEqualTo("""
                2023-11-14T22:14:00.000000000Z shop[42] main a n 5
                    at A.b(A.java:1)
                    at A.\\x1b[2J(A.java:2)
                2023-11-14T22:14:00.000000001Z shop[42] main a n 6
                """);
        assertThat(trace.render(JsonPrinter::print))
                .contains(
                        "\"fields\":{\"n\":5},\"stack\":[\"A.b(A.java:1)\",\"A.\\u001b[2J(A.java:2)\"]}\n",
                        "\"fields\":{\"n\":6},\"stack\":[]}\n");
    }

    @Test
    void aMarkerWithoutItsFormatShowsNamesAndValues() throws Exception {
        MarkerTrace trace =
                new MarkerTrace(root).define("login", "", "user %s tries %d").event(1, "main", "ann", 3L);

        assertThat(trace.render(TextPrinter::print)).endsWith(" main login user=\"ann\" tries=3\n");
    }
}

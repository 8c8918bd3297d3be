package dev.ringmark.analysis.explain;

import static dev.ringmark.analysis.explain.Incident.MS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.analysis.Requests;
import dev.ringmark.analysis.report.TimedTrace;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.format.EventType;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExplainerTest {
    @TempDir
    Path root;

    @Test
    void aSlowSpanIsSetAgainstTypicalOnesWithTheHeadOfItsLocksQueue() throws Exception {
        List<Explanation> explanations = explain(Incident.write(root), 3);

        assertThat(explanations).extracting(one -> one.span().id()).containsExactly(2L, 3L, 1L);
        assertThat(ExplanationText.headline(explanations.get(0)))
                .isEqualTo("request path /<b>slow</b>\\x1b took 110 ms; typical of 32: 2 ms");
        assertThat(ExplanationText.headline(explanations.get(1)))
                .isEqualTo("audit took 101 ms; the only one of its kind");
        assertThat(ExplanationText.body(explanations.get(0))).isEqualTo("""
                Cause: 99 ms (90%) in jvm:monitor_enter Ledger, held by auditor, in pay
                Failed: "late"

                 Time  Share  Typical  Part
                99 ms    90%        0  jvm:monitor_enter Ledger, held by auditor, in pay
                                           at Ledger.charge:7
                                           at Page.get:3
                                         auditor was in audit
                                         auditor spent 97 ms of that in jvm:sleep
                                           ... 1 library frame
                                           at java.lang.Thread.sleep
                                           at Ledger.audit:9
                 3 ms     3%        0  own time in pay
                 3 ms     2%        0  own time in update (query)
                 2 ms     2%        0  jvm:gc_pause G1New
                 2 ms     2%     1 ms  own time in request
                 1 ms     1%        -  smaller parts

                 Total  Typical     Own  Calls  Typical  Span
                110 ms     2 ms    5 ms      1        1  request path /<b>slow</b>\\x1b
                105 ms        0  102 ms      1        0    pay
                  3 ms        0    3 ms      1        0      query sql update

                Began 2023-11-14T22:14:00.100000000Z in shop[42] second [span 0000000000000002]
                The typical spans have another path; --by path compares like with like.
                """);
    }

    @Test
    void aSpanAndItsCallsAreShownWithTheirResults() throws Exception {
        assertThat(explain(Requests.write(root), 5))
                .flatMap(Explanation::calls)
                .extracting(Explanation.Path::values)
                .containsExactly(
                        "path /a size 10 status 200 route /{x}",
                        "rows 99 asked rows 1f in 7 ms",
                        "wrote 512 bytes",
                        "path /b size 20 status 500 route /{x}",
                        "path /c size 30 status null route null",
                        "rows 99 asked rows 1f in 7 ms",
                        "status 500 route /lost");
    }

    @Test
    void theAgentsOwnCostIsNamedBesideTheCause() throws Exception {
        TimedTrace trace = new TimedTrace(root, "shop");
        EventType early = trace.define("early", "");
        EventType late = trace.define("late", "");
        EventType instrumentation = trace.defineReported("jvm:instrumentation", "cause %s");
        trace.at(MS).begin(early, 1).at(51 * MS).end(early, 1, 50 * MS, null);
        trace.at(100 * MS).begin(late, 2).at(140 * MS).end(late, 2, 40 * MS, null);
        trace.reported(instrumentation, 0, 105 * MS, "probes");

        assertThat(explain(trace.finish(), 2))
                .extracting(Explanation::cause)
                .containsExactly(
                        "50 ms (100%) of own time in early, while Ringmark's agent slowed the process down",
                        "40 ms (100%) of own time in late");
    }

    @Test
    void aBriefPauseIsNotTheCauseOfASpanThatIsAlwaysSlow() throws Exception {
        TimedTrace trace = new TimedTrace(root, "shop");
        EventType search = trace.define("search", "");
        EventType pause = trace.defineReported("jvm:gc_pause", "collector %s");
        for (long i = 0; i < 9; i++) {
            long durationNs = (i == 8 ? 950 : 900) * MS;
            trace.at(i * 1000 * MS)
                    .begin(search, i + 1)
                    .at(i * 1000 * MS + durationNs)
                    .end(search, i + 1, durationNs, null);
        }
        trace.reported(pause, 8100 * MS, 50 * MS, "G1New");

        assertThat(explain(trace.finish(), 1).get(0).cause()).isEqualTo("900 ms (95%) of own time in search");
    }

    @Test
    void aCallWhoseEndWasLostIsNotBlamed() throws Exception {
        TimedTrace trace = new TimedTrace(root, "shop");
        EventType request = trace.define("request", "");
        EventType query = trace.define("query", "");
        trace.at(MS)
                .begin(request, 1)
                .begin(query, 2)
                .at(2 * MS)
                .lose(1)
                .at(50 * MS)
                .end(request, 1, 49 * MS, null);

        Explanation explanation = explain(trace.finish(), 5).get(0);

        assertThat(explanation.cause()).isEqualTo("49 ms (100%) of own time in request");
        assertThat(String.join(" ", explanation.notes())).contains("Up to 1 event", "--jvm all");
    }

    @Test
    void theBottomOfADeepStackIsFoundAmongManySmallCalls() throws Exception {
        TimedTrace trace = new TimedTrace(root, "shop");
        List<EventType> levels = IntStream.range(0, 80)
                .mapToObj(depth -> trace.define("level" + depth, ""))
                .toList();
        EventType small = trace.define("small", "");
        for (int depth = 0; depth < 80; depth++) {
            trace.at(depth).begin(levels.get(depth), depth + 1);
        }
        for (long call = 0; call < 50_000; call++) {
            trace.at(100 + 10 * call)
                    .begin(small, 1000 + call)
                    .at(109 + 10 * call)
                    .end(small, 1000 + call, 9, null);
        }
        for (int depth = 79; depth >= 0; depth--) {
            trace.at(600_000 - depth).end(levels.get(depth), depth + 1, 600_000 - 2 * depth, null);
        }

        Explanation explanation = explain(trace.finish(), 1).get(0);

        assertThat(explanation.span().operation().title()).isEqualTo("level0");
        assertThat(explanation.cause()).isEqualTo("450 us (75%) in 50,000 calls of small");
        assertThat(explanation.calls().get(80))
                .extracting(Explanation.Path::depth, Explanation.Path::calls)
                .containsExactly(80, 50_000L);
    }

    static List<Explanation> explain(Path trace, int count, String... by) throws Exception {
        try (EventCursor cursor = TimedTrace.open(trace)) {
            return Explainer.explain(Candidates.read(cursor, count, List.of(by)), () -> TimedTrace.open(trace));
        }
    }
}

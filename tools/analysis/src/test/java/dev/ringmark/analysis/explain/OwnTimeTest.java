package dev.ringmark.analysis.explain;

import static dev.ringmark.analysis.explain.Incident.MS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.analysis.report.TimedTrace;
import dev.ringmark.analysis.report.TimedTrace.Time;
import dev.ringmark.analysis.samples.SampledTrace;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.format.EventType;
import dev.ringmark.format.Field;
import dev.ringmark.format.FieldType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One job on thread 1, from 1 s on, and what samples and switches make of it. */
class OwnTimeTest {
    private static final long START = 1000 * MS;

    @TempDir
    Path root;

    private TimedTrace trace;
    private SampledTrace jvm;
    private EventType job;

    @BeforeEach
    void define() throws IOException {
        trace = new TimedTrace(root, "shop").withRequests();
        jvm = new SampledTrace(trace);
        job = trace.define("job", "");
    }

    @Test
    void samplesSplitOwnTimeByCallerAndLibraryAndThreeSayNothing() throws Exception {
        begin();
        end(200);
        jvm.stack(
                1,
                "java.lang.String.charAt",
                "java.util.regex.Pattern.match",
                "java.lang.String.matches",
                "shop.Search.find");
        jvm.stack(2, "java.util.regex.Matcher.reset", "java.lang.String.matches", "shop.Search.find");
        jvm.stack(3, "java.util.HashMap.get", "shop.Cart.total");
        jvm.stack(4, "com.fasterxml.jackson.Writer.write", "shop.Search.find");
        for (int i = 0; i < 20; i++) {
            jvm.cpu(START + (10 * i + 5) * MS, 1, i < 12 ? 1 + i % 2 : i < 17 ? 3 : 4);
        }
        jvm.cpu(START + 50 * MS, 2, 3).cpu(START + 201 * MS, 1, 3);

        Explanation slow = explain();

        assertThat(slow.cause())
                .isEqualTo(
                        "120 ms (60%) in java.util.regex, called from shop.Search.find:7 (12 of 20 samples), in job");
        assertThat(slow.parts().get(0).sampled().code())
                .map(code -> code.ns() / MS + " " + code.describe())
                .containsExactly(
                        "120 java.util.regex, called from shop.Search.find:7 (12 of 20 samples)",
                        "50 shop.Cart.total (5 of 20 samples)");
    }

    @Test
    void aFewSamplesDoNotSpeakForALongTime() throws Exception {
        begin();
        end(1000);
        jvm.stack(1, "shop.Cart.total");
        for (long i = 1; i <= 5; i++) {
            jvm.cpu(START + 10 * i * MS, 1, 1);
        }

        assertThat(explain().cause())
                .isEqualTo("1 s (100%) of own time in job; 100 ms of that in shop.Cart.total (5 of 5 samples)");
    }

    @Test
    void switchesDivideASpanAndNoTimeCountsTwice() throws Exception {
        EventType write = trace.defineReported("jvm:socket_write", "waiter_tid %ld");
        EventType pause = trace.defineReported("jvm:gc_pause", "collector %s");
        begin();
        off("preempted", 10, 40);
        off("blocked", 45, 52);
        off("blocked", 60, 68);
        off("preempted", 68, 80);
        off("blocked", 90, 93);
        end(100);
        trace.reported(write, START + 59 * MS, 22 * MS, 1L).reported(pause, START + 90 * MS, 3 * MS, "G1");
        jvm.covered(0, START + 50 * MS, "1-3").covered(START + 50 * MS, START + 500 * MS, "1");

        Explanation slow = explain();

        assertThat(partsOf(slow)).containsExactly("42 PREEMPTED", "38 OWN", "10 WAIT", "7 BLOCKED", "3 PAUSE");
        assertThat(slow.cause())
                .isEqualTo("42 ms (42%) preempted, waiting for a CPU; also 38 ms (38%) of running time in job");
        assertThat(slow.parts().get(1).text()).isEqualTo("running time in job");
    }

    @Test
    void switchesSayNothingAcrossAGapInTheirCoverage() throws Exception {
        begin();
        off("preempted", 10, 90);
        end(100);
        jvm.covered(0, START + 50 * MS, "1")
                .covered(START + 60 * MS, START + 500 * MS, "1")
                .covered(0, 2 * START, "2");

        assertThat(explain().cause()).isEqualTo("100 ms (100%) of own time in job");
    }

    @Test
    void moreWorkOnABusyHostIsTheCauseThoughItWasPreemptedForLonger() throws Exception {
        for (long i = 0; i < 20; i++) {
            trace.on(1, "t1")
                    .at(10 * i * MS)
                    .begin(job, 100 + i)
                    .at((10 * i + 5) * MS)
                    .end(job, 100 + i, 5 * MS, null);
        }
        begin();
        off("preempted", 10, 55);
        off("blocked", 60, 90);
        end(100);
        jvm.covered(0, 2 * START, "1");

        assertThat(explain().cause())
                .isEqualTo("25 ms (25%) of running time in job; also 45 ms (45%) preempted, waiting for a CPU");
    }

    @Test
    void sumsOfRunQueueWaitsCountOnlyWhatMustLieInTheSpan() throws Exception {
        EventType queue = trace.defineFields(
                "sched:run_queue",
                new Field("since", FieldType.Pair.INSTANT),
                new Field("until", FieldType.Pair.INSTANT),
                new Field("waited", FieldType.Pair.DURATION));
        begin();
        end(200);
        for (long fromMs = -50; fromMs < 200; fromMs += 100) {
            // A duration is stored as an instant is.
            trace.mark(
                    queue,
                    new Time(START + fromMs * MS),
                    new Time(START + (fromMs + 100) * MS),
                    new Time(75 * MS - TimedTrace.ORIGIN_NS));
        }

        assertThat(explain().cause())
                .isEqualTo("125 ms (63%) preempted, waiting for a CPU (at least); also 75 ms (37%) of own time in job");
    }

    @Test
    void aPauseNamesTheRequestWhoseTaskAllocatedBeforeIt() throws Exception {
        EventType export = trace.define("export", "");
        EventType task = trace.define("task", "");
        EventType pause = trace.defineReported("jvm:gc_pause", "collector %s");
        trace.in(7)
                .on(2, "t2")
                .at(900 * MS)
                .begin(export, 2)
                .on(3, "t3")
                .at(910 * MS)
                .begin(task, 3);
        trace.at(960 * MS)
                .end(task, 3, 50 * MS, null)
                .on(2, "t2")
                .at(970 * MS)
                .end(export, 2, 70 * MS, null)
                .in(0);
        begin();
        end(100);
        trace.reported(pause, START + 5 * MS, 90 * MS, "G1").reported(pause, 800 * MS, 10 * MS, "G1");
        jvm.stack(1, "java.util.Arrays.copyOf", "shop.Export.rows").stack(2, "shop.Cart.add");
        for (int i = 0; i < 30; i++) {
            jvm.allocated((920 + i) * MS, 3, 1, 900, "byte[]").allocated((700 + i) * MS, 4, 2, 9000, "int[]");
        }
        jvm.allocated(980 * MS, 4, 2, 3000, "int[]");

        Explanation slow = explain();

        assertThat(slow.cause())
                .isEqualTo("90 ms (90%) in jvm:gc_pause G1; before it, allocations were 90% by export (30 samples)");
        assertThat(ExplanationText.body(slow))
                .contains(
                        "Allocated in the 195 ms before it, by 31 samples:",
                        "90% at shop.Export.rows:7, mostly byte[] (30 samples)")
                .doesNotContain("shop.Cart");
    }

    private void begin() throws IOException {
        trace.on(1, "t1").at(START).begin(job, 1);
    }

    private void end(long ms) throws IOException {
        trace.on(1, "t1").at(START + ms * MS).end(job, 1, ms * MS, null);
    }

    private void off(String state, long fromMs, long toMs) throws IOException {
        trace.at(START + fromMs * MS);
        jvm.switched(1, state);
        trace.at(START + toMs * MS);
        jvm.switched(1, "running");
    }

    private Explanation explain() throws Exception {
        Path written = trace.finish();
        try (EventCursor cursor = TimedTrace.open(written)) {
            return Explainer.explain(Candidates.read(cursor, 1, List.of()), () -> TimedTrace.open(written))
                    .get(0);
        }
    }

    private static List<String> partsOf(Explanation explanation) {
        return explanation.parts().stream()
                .map(part -> part.ns() / MS + " " + part.kind())
                .toList();
    }
}

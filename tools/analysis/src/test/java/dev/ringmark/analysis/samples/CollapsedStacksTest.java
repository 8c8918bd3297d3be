package dev.ringmark.analysis.samples;

import static dev.ringmark.analysis.report.TimedTrace.ORIGIN_NS;
import static dev.ringmark.analysis.samples.SampledTrace.MS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringmark.analysis.events.Sample;
import dev.ringmark.analysis.print.ParallelPrinter;
import dev.ringmark.analysis.report.TimedTrace;
import dev.ringmark.analysis.samples.CollapsedStacks.Spans;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.Selection;
import dev.ringmark.format.EventType;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

class CollapsedStacksTest {
    private static final String RENDER = "java.lang.Thread.run;com.shop.Page.render ";
    private static final String MATCH = "java.lang.Thread.run;com.shop.Search.find;java.util.regex.Pattern.match";

    @TempDir
    Path root;

    private List<String> notes = List.of();

    @Test
    void everySampleCountsWhereverItsStackIsDefined() throws Exception {
        assertThat(cpu(SampledTrace.shop(root), new Selection(), null))
                .containsExactly("[unknown] 1", RENDER + 101, MATCH + " 3");
        assertThat(notes)
                .containsExactly("105 samples", "1 sample without a stack in the traces, counted as [unknown]");
    }

    @Test
    void theSlowestRequestHasItsTasksSamplesAndTheTypicalOnesDoNot() throws Exception {
        Path shop = SampledTrace.shop(root);

        assertThat(cpu(shop, new Selection(), new Spans("/a", DurationShare.slowest(1))))
                .containsExactly(RENDER + 1, MATCH + " 3");
        assertThat(notes).containsExactly("4 samples in 1 span of 90 ms to 90 ms");
        assertThat(cpu(shop, new Selection(), new Spans("web:server", DurationShare.TYPICAL)))
                .containsExactly(RENDER + 50);
        assertThat(cpu(shop, new Selection(), new Spans("jobs", DurationShare.ALL)))
                .containsExactly(MATCH + " 3");
        assertThat(export(shop, Sample.Kind.ALLOCATION, new Selection(), new Spans("/a", DurationShare.slowest(1))))
                .containsExactly(MATCH + ";int[] 4096");
    }

    @Test
    void theSelectionChoosesSpansAndGoesByTrueTimesAndThreads() throws Exception {
        Path shop = SampledTrace.shop(root);
        Spans all = new Spans(null, DurationShare.ALL);

        assertThat(cpu(shop, new Selection().named("web:server"::equals).where("order == 50"), all))
                .containsExactly(RENDER + 1, MATCH + " 3");
        assertThat(cpu(shop, new Selection().where("order < 3"), all)).containsExactly(RENDER + 3);
        assertThat(cpu(shop, new Selection().between(ORIGIN_NS + 5025 * MS, ORIGIN_NS + 5050 * MS), null))
                .containsExactly(MATCH + " 2");
        assertThat(cpu(shop, new Selection().ofThreads((id, name) -> "t3".equals(name)), null))
                .containsExactly("[unknown] 1");
    }

    @Test
    void aTaskThatEndsAfterItsRequestAndNestedSpansCountOnce() throws Exception {
        TimedTrace trace = new TimedTrace(root, "shop").withRequests().in(7);
        SampledTrace jvm = new SampledTrace(trace);
        EventType request = trace.define("request", "");
        EventType task = trace.define("task", "");
        trace.at(10)
                .begin(request, 1)
                .at(11)
                .begin(request, 2)
                .on(2, "t2")
                .at(12)
                .begin(task, 3);
        trace.on(1, "t1").at(19).end(request, 2, 8, null).at(20).end(request, 1, 10, null);
        trace.on(2, "t2").at(30).end(task, 3, 18, null).in(0).at(100);
        jvm.stack(1, "own")
                .stack(2, "handed")
                .stack(3, "after")
                .cpu(15, 1, 1)
                .cpu(15, 2, 2)
                .cpu(25, 2, 3);

        assertThat(cpu(trace.finish(), new Selection(), new Spans("request", DurationShare.ALL)))
                .containsExactly("handed 1", "own 1");
    }

    @Test
    void framesCannotBreakTheFormat() throws Exception {
        TimedTrace trace = new TimedTrace(root, "shop");
        new SampledTrace(trace).stack(1, "a;b 12\nc", "").cpu(5, 1, 1);

        assertThat(cpu(trace.finish(), new Selection(), null)).containsExactly("?;a_b_12\\nc 1");
    }

    @Test
    @EnabledIfSystemProperty(
            named = "ringmark.test.slow",
            matches = "true",
            disabledReason = "slow; -Dringmark.test.slow runs it")
    void farMoreSamplesAndStacksThanAreHeldAllCount() throws Exception {
        TimedTrace trace = new TimedTrace(root, "shop");
        SampledTrace jvm = new SampledTrace(trace);
        EventType work = trace.define("work", "");
        int count = 140_000;
        for (long i = 1; i <= count; i++) {
            trace.on(1, "t1").at(i * MS).begin(work, i).at(i * MS + 10).end(work, i, 10, null);
            jvm.stack(i, "m" + i);
            jvm.cpu(Math.max(1, i - 1000) * MS + 5, 1, i);
        }

        assertThat(cpu(trace.finish(), new Selection(), new Spans("work", DurationShare.ALL)))
                .hasSize(count)
                .allMatch(line -> line.startsWith("m") && line.endsWith(" 1"));

        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try (EventCursor cursor = TimedTrace.open(root)) {
            cursor.select(new Selection().named("jvm:cpu_sample"::equals));
            ParallelPrinter.printText(cursor, text);
        }
        assertThat(text.toString(UTF_8)
                        .lines()
                        .filter(line -> line.startsWith("    at m"))
                        .count())
                .as("a trace that is large enough to be printed on several cores")
                .isEqualTo(count);
    }

    @Test
    void aWrongOperationOrATraceWithoutSamplesIsNamed() throws Exception {
        Path shop = SampledTrace.shop(root.resolve("shop"));
        Path plain = new TimedTrace(root.resolve("plain"), "shop").finish();

        assertThatThrownBy(() -> cpu(shop, new Selection(), new Spans("/b", DurationShare.ALL)))
                .hasMessageContainingAll("'/b'", "'/a (web:server)'");
        assertThatThrownBy(() -> cpu(plain, new Selection(), null)).hasMessageContaining("record with --jvm cpu");
    }

    @Test
    void aShareHasItsExactNumberOfSpansThoughTheyAreEquallySlow() {
        DurationRanks ranks = new DurationRanks();
        IntStream.range(0, 2000).forEach(i -> ranks.add(MS));

        assertThat(IntStream.range(0, 2000)
                        .filter(i -> DurationShare.slowest(0.1).includes(ranks.nextRank(MS), 2000)))
                .hasSize(2);
        assertThat(DurationShare.slowest(1).includes(2, 3)).isTrue();
        assertThat(DurationShare.slowest(1).includes(1, 3)).isFalse();
    }

    private List<String> cpu(Path trace, Selection selection, Spans spans) throws Exception {
        return export(trace, Sample.Kind.CPU, selection, spans);
    }

    private List<String> export(Path trace, Sample.Kind kind, Selection selection, Spans spans) throws Exception {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (EventCursor cursor = TimedTrace.open(trace)) {
            cursor.select(selection);
            notes = CollapsedStacks.write(cursor, kind, spans, out);
        }
        return out.toString(UTF_8).lines().toList();
    }
}

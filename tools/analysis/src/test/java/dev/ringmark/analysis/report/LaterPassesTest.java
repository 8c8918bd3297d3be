package dev.ringmark.analysis.report;

import static dev.ringmark.analysis.report.Traces.TIGHT;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ringmark.analysis.samples.SampledTrace;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.format.EventType;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LaterPassesTest {
    @TempDir
    Path root;

    @Test
    void rowsThatAreReadAgainAreNotDoubled() throws Exception {
        TimedTrace trace = new TimedTrace(root, "shop");
        EventType work = trace.define("work", "n %ld");
        trace.at(1)
                .begin(work, 1, 1L)
                .at(2)
                .mark(work, 1L)
                .mark(work, 1L)
                .mark(work, 2L)
                .begin(work, 2, 2L);
        trace.at(5).end(work, 1, 4, null);

        try (EventCursor cursor = TimedTrace.open(trace.finish())) {
            TraceDigest digest = TraceDigest.of(cursor, Limits.DEFAULT);
            List<Row> reread = LaterPasses.of(digest, cursor, () -> TimedTrace.open(root))
                    .requests
                    .rows();

            assertThat(reread).hasSize(5);
            assertThat(PageRows.of(digest, reread).rows()).hasSize(5);
        }
    }

    @Test
    void aRequestThatDoesNotFitIsNotCalledWhole() throws Exception {
        TimedTrace trace = new TimedTrace(root, "shop").withRequests();
        EventType work = trace.define("work", "");
        trace.in(1).at(1).begin(work, 1);
        for (int i = 0; i < 10_000; i++) {
            trace.mark(work);
        }
        trace.at(100)
                .end(work, 1, 99, null)
                .in(2)
                .begin(work, 2)
                .mark(work)
                .at(110)
                .end(work, 2, 10, null);

        RequestRows requests = read(trace.finish()).requests;

        assertThat(requests.spans()).map(requests::isWhole).containsExactly(false, true);
        assertThat(requests.rows()).hasSizeLessThan(3000).anyMatch(row -> row.durationNs() == 99);
    }

    @Test
    void manyStatesAreJoinedWithTheirSharesExceptInListedRequests() throws Exception {
        TimedTrace trace = new TimedTrace(root, "shop");
        SampledTrace kernel = new SampledTrace(trace);
        EventType work = trace.define("work", "");
        for (long i = 0; i < 10_000; i++) {
            trace.at(100 * i);
            kernel.switched(1, "running");
            if (i == 5000) {
                trace.begin(work, 1);
            } else if (i == 5010) {
                trace.end(work, 1, 1000, null);
            }
            trace.at(100 * i + 25);
            kernel.switched(1, "preempted");
        }
        kernel.covered(0, 1_000_000, "1");
        LaterPasses later = read(trace.finish());
        StringWriter text = new StringWriter();
        try (JsonGenerator json = new ObjectMapper().createGenerator(text)) {
            json.writeStartObject();
            later.states.write(json, later.requests.spans().iterator().next().thread(), TimedTrace.ORIGIN_NS);
        }
        long[] numbers =
                new ObjectMapper().readerFor(long[].class).at("/states").readValue(text.toString());
        int segments = numbers.length / 4;

        assertThat(segments).isBetween(100, 400);
        assertThat(IntStream.range(0, segments)
                        .mapToDouble(i -> numbers[4 * i + 1] * numbers[4 * i + 2] / 1000.0)
                        .sum())
                .isBetween(249_000.0, 251_000.0);
        assertThat(IntStream.range(0, segments).filter(i -> numbers[4 * i + 2] == 1000))
                .hasSize(11);
        assertThat(later.aggregation()).singleElement().asString().contains("are joined");
    }

    @Test
    void theFlameGraphsSayWhenTheyHoldLessThanTheTrace() throws Exception {
        TimedTrace trace = new TimedTrace(root, "shop");
        SampledTrace jvm = new SampledTrace(trace);
        for (long i = 1; i <= 1000; i++) {
            trace.at(i);
            jvm.stack(i, "m" + i).cpu(i, 1, i);
        }

        assertThat(read(trace.finish()).aggregation())
                .satisfiesExactly(
                        way -> assertThat(way).contains("a random 125 of"),
                        way -> assertThat(way).contains("too many stacks"));
    }

    private static LaterPasses read(Path trace) throws Exception {
        try (EventCursor cursor = TimedTrace.open(trace)) {
            return LaterPasses.of(TraceDigest.of(cursor, TIGHT), cursor, () -> TimedTrace.open(trace));
        }
    }
}

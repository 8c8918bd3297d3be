package dev.ringmark.analysis.report;

import static dev.ringmark.analysis.report.TimedTrace.ORIGIN_NS;
import static dev.ringmark.analysis.report.Traces.BUSY_REQUESTS;
import static dev.ringmark.analysis.report.Traces.TIGHT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.ringmark.analysis.report.SlowestByName.Slow;
import dev.ringmark.format.EventType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DigestTest {
    private static TraceDigest busy;
    private static PageRows kept;

    @TempDir
    Path root;

    @BeforeAll
    static void digestFarMoreThanFits(@TempDir Path directory) throws Exception {
        busy = TimedTrace.digest(Traces.busy(directory), TIGHT);
        kept = PageRows.of(busy, List.of());
    }

    @Test
    void countsStayExact() {
        long events = 3L * BUSY_REQUESTS + 20 + 5;
        long byThread = busy.threads.counted().stream()
                .mapToLong(thread -> thread.events.total())
                .sum();

        assertThat(kept.complete()).isFalse();
        assertThat(busy.events).isEqualTo(events);
        assertThat(byThread + busy.threads.others().total()).isEqualTo(events);
        assertThat(busy.names.all())
                .extracting(name -> name.text, name -> name.events.total())
                .containsExactly(tuple("request", 40_002L), tuple("step", 20_003L), tuple("rare", 20L));
        assertThat(busy.names.operation(busy.names.all().get(0), "").latencies.failed())
                .isEqualTo(10);
        assertThat(busy.gaps.total(false)).isEqualTo(600);
        assertThat(busy.gaps.all()).hasSizeBetween(10, TIGHT.losses());
    }

    @Test
    void theSampleKeepsWhatIsRareAndCoversAllOfTheTime() {
        Map<Long, Long> stepsByQuarter = named(busy.sample.rows(), "step").stream()
                .collect(Collectors.groupingBy(row -> (row.startNs() - ORIGIN_NS) / 5_000_000, Collectors.counting()));

        assertThat(kept.rows()).hasSizeLessThan(2000);
        assertThat(named(kept.rows(), "rare")).hasSize(20);
        assertThat(kept.rows()).filteredOn(row -> row.failure() != null).hasSize(10);
        assertThat(stepsByQuarter.values()).hasSize(4).allMatch(count -> count > 50);
    }

    @Test
    void everySpanAboveTheStatedBoundIsKept() {
        long boundNs = busy.longest.boundNs();
        long above = 1
                + LongStream.range(0, BUSY_REQUESTS)
                        .filter(i -> 1 + i % 500 > boundNs)
                        .count();

        assertThat(above).isGreaterThan(50);
        assertThat(kept.rows()).filteredOn(row -> row.durationNs() > boundNs).hasSize((int) above);
    }

    @Test
    void aStalledSpanKeepsItsInsideWhileThousandsOfThreadsComeAndGo() {
        Slow slowest = kept.slowest().values().stream()
                .max(Comparator.comparingLong(slow -> slow.span().durationNs()))
                .orElseThrow();

        assertThat(slowest.span().durationNs()).isEqualTo(Traces.STALL_NS);
        assertThat(slowest.inside().whole()).isTrue();
        assertThat(slowest.inside().rows()).map(DigestTest::values).containsExactly("-3", "-2", "-1");
    }

    @Test
    void anInsideThatWasCutIsNotCalledWhole() throws Exception {
        TimedTrace trace = new TimedTrace(root, "shop");
        EventType type = trace.define("work", "");
        trace.begin(type, 1);
        for (int i = 1; i <= ThreadActivity.HISTORY_ROWS + 1; i++) {
            trace.at(i).mark(type);
        }
        trace.at(1000).end(type, 1, 1000, null);

        assertThat(TimedTrace.digest(trace.finish(), Limits.DEFAULT).slowest.all())
                .extracting(
                        slow -> slow.inside().rows().size(),
                        slow -> slow.inside().whole())
                .containsExactly(tuple(ThreadActivity.HISTORY_ROWS, false));
    }

    @Test
    void aSpanIsOneRowHoweverItEnds() throws Exception {
        TimedTrace trace = new TimedTrace(root, "shop");
        EventType type = trace.define("work", "job %s");
        trace.at(10).begin(type, 1, "handed over");
        trace.at(20).begin(type, 2, "stuck");
        trace.at(50).on(2, "other").end(type, 1, 40, "no\nway");
        trace.at(60).end(type, 3, 30, null);

        PageRows contents = PageRows.of(TimedTrace.digest(trace.finish(), Limits.DEFAULT), List.of());

        assertThat(contents.complete()).isTrue();
        assertThat(contents.rows())
                .extracting(
                        row -> row.startNs() - ORIGIN_NS,
                        Row::durationNs,
                        DigestTest::values,
                        row -> row.thread().label(),
                        Row::failure)
                .containsExactly(
                        tuple(10L, 40L, "\"handed over\"", "main", "\"no\\nway\""),
                        tuple(20L, Row.OPEN, "\"stuck\"", "main", null),
                        tuple(30L, 30L, null, "other", null));
        assertThat(contents.rows().get(0).endedOn().label()).isEqualTo("other");
    }

    @Test
    void spansThatLeakDoNotTakeTheValuesOfLaterOnes() throws Exception {
        TimedTrace trace = new TimedTrace(root, "shop");
        EventType type = trace.define("work", "job %s");
        String job = "x".repeat(4000);
        for (int span = 0; span < 1000; span++) {
            trace.at(span).begin(type, span, job);
        }
        trace.at(1000).end(type, 0, 1000, null).end(type, 999, 1, null);

        TraceDigest digest = TimedTrace.digest(trace.finish(), TIGHT);

        assertThat(digest.longest.slowestFirst())
                .extracting(Row::spanId, DigestTest::values)
                .containsExactlyInAnyOrder(tuple(0L, null), tuple(999L, '"' + job + '"'));
        assertThat(digest.open.shed()).isEqualTo(1000 - TIGHT.openBytes() / (job.length() + 3));
    }

    @Test
    void aLongOrBrokenValueDoesNotDisplaceTheNext() throws Exception {
        TimedTrace trace = new TimedTrace(root, "shop");
        EventType type = trace.define("texts", "a %s b %s c %s d %s e %f");
        trace.mark(type, new byte[] {(byte) 0xFF, '\t'}, "x".repeat(4000), "€".repeat(1000), null, 0.1);

        Row row =
                TimedTrace.digest(trace.finish(), Limits.DEFAULT).sample.rows().get(0);

        assertThat(values(row).split("\t", -1))
                .containsExactly(
                        "\"\uFFFD\\t\"", '"' + "x".repeat(4000) + '"', '"' + "€".repeat(63) + "…", "null", "0.1");
    }

    @Test
    void thePageShrinksUntilItFitsAndKeepsTheSlowestSpan() throws Exception {
        Limits roomy = new Limits(8 << 20, 1 << 20, 1 << 20, 1 << 20, 1 << 20, 1000, 20, 10, 50, 40, 500_000);

        Path page = TimedTrace.report(Traces.incompressible(root.resolve("noise"), 400, 30), "noise", roomy);

        assertThat(Files.size(page)).isBetween(200_000L, 500_000L);
        assertThat(Files.readString(page))
                .contains("Aggregated.", "of 400 instants", " of all ", "The first 10 names", "The first 20 threads");
    }

    private static List<Row> named(List<Row> rows, String name) {
        return rows.stream().filter(row -> row.definition().name().equals(name)).toList();
    }

    private static String values(Row row) {
        return row.values() == null ? null : ValueText.forPage(row.values());
    }
}

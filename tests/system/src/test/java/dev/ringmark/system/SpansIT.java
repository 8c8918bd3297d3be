package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ringmark.system.SpanPrograms.Flood;
import dev.ringmark.system.SpanPrograms.Killed;
import dev.ringmark.system.SpanPrograms.LateFirstSpan;
import dev.ringmark.system.SpanPrograms.Misfits;
import dev.ringmark.system.SpanPrograms.Shapes;
import dev.ringmark.system.SpanPrograms.Spread;
import dev.ringmark.system.SpanPrograms.Thresholds;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Event;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import dev.ringmark.system.support.Trace;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Spans pair up, account for every event, and are summed up by {@code stats}. */
class SpansIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void spansOfEveryShapeBeginAndEndOnce() throws Exception {
        Exit exit = sandbox.java(Shapes.class).recorded().run().assertClean();

        Trace trace = sandbox.read();
        Map<String, List<Event>> byId = trace.events().stream()
                .collect(Collectors.groupingBy(event -> event.span().id()));
        assertThat(byId).hasSize(16).allSatisfy((id, pair) -> {
            assertThat(pair).extracting(Event::phase).containsExactly("begin", "end");
            assertThat(pair.get(1).name()).isEqualTo(pair.get(0).name());
            assertThat(pair.get(1).fields()).isEmpty();
            assertThat(pair.get(1).timeNs()).isGreaterThanOrEqualTo(pair.get(0).timeNs());
        });
        List<Object> arguments = List.of(1L, "two", 3.5, true, 5L, "six");
        for (int count = 0; count <= arguments.size(); count++) {
            assertThat(trace.events().get(2 * count).values()).isEqualTo(arguments.subList(0, count));
        }
        assertThat(trace.named("flat").get(0).values()).containsExactly(7L);
        assertThat(trace.named("rich").get(0).values()).containsExactly(null, List.of(8L));
        List<String> nested =
                trace.named("nested").stream().map(event -> event.span().id()).toList();
        assertThat(nested).containsExactly(nested.get(0), nested.get(1), nested.get(1), nested.get(0));
        assertThat(trace.named("nested").get(3).span().durationNs())
                .isGreaterThan(trace.named("nested").get(2).span().durationNs());
        assertThat(trace.named("handed"))
                .extracting(Event::thread, event -> event.span().failure())
                .containsExactly(tuple("main", null), tuple("writer-0", null));
        assertThat(trace.named("work"))
                .filteredOn(event -> event.phase().equals("end"))
                .extracting(event -> event.span().failure())
                .containsExactly("first\n\"reason\"", "java.io.IOException: disk", null, "");
        assertThat(exit.reported("thrown")).isEqualTo("disk");
        assertThat(exit.reported("result")).isEqualTo("done");
        assertThat(text("print"))
                .contains(" fields:2 [begin "
                        + trace.named("fields:2").get(0).span().id() + "] a 1 b two\n")
                .containsPattern(" fields:2 \\[end \\w{16} took [\\d.]+ .?s]\n")
                .contains("s, failed: \"first\\n\\\"reason\\\"\"]\n");
    }

    @Test
    void aKilledServiceShowsWhatWasInFlight() throws Exception {
        Child record = sandbox.java(Killed.class).recorded().start();
        record.awaitPause("busy").process().destroyForcibly();
        record.awaitExit().assertStatus(128 + 9);

        List<Event> events = sandbox.read().events();
        assertThat(summaries(events))
                .containsExactly("request begin [/cart]", "work begin [1]", "work end []", "work begin [2]");
        assertThat(sandbox.stats().required("in_flight"))
                .extracting(span -> span.required("id").textValue())
                .containsExactly(events.get(0).span().id(), events.get(3).span().id());
        assertThat(text("stats"))
                .contains(
                        "In flight: 2 began and never ended\n",
                        events.get(0).span().id() + "  request in ");
    }

    @Test
    void thresholdsComeFromTheDefinitionOrTheBuilder() throws Exception {
        sandbox.java(Thresholds.class).recorded().run().assertClean();

        Trace trace = sandbox.read();
        assertThat(summaries(trace.events()))
                .containsExactly(
                        "work begin [3]", "work end []", "rich whole [r, [2]]", "own whole [1]", "rare instant [5]");
        assertThat(trace.only("own").span().durationNs()).isGreaterThanOrEqualTo(20_000_000);
        assertThat(trace.only("own").span().failure()).isEqualTo("slow");
        assertThat(text("print")).containsPattern(" own \\[span \\w{16} took [\\d.]+ m?s, failed: \"slow\"] n 1\n");
        assertThat(text("stats"))
                .contains(
                        "  own (spans under 20 ms left out)\n", "-  rare (spans under 3600 s left out)\n", "  work\n");
        assertThat(summaries(sandbox.read(sandbox.directory().resolve("built")).events()))
                .containsExactly("work whole [3]", "rare instant [5]");
    }

    @Test
    void theOptionAndTheSettingOverruleTheDefinition() throws Exception {
        Path bySetting = sandbox.directory().resolve("setting");
        sandbox.java(Thresholds.class)
                .env("RINGMARK_OUTPUT", bySetting)
                .env("RINGMARK_THRESHOLD", "3600s,rare=off")
                .run()
                .assertClean();
        sandbox.java(Thresholds.class)
                .recorded("--threshold", "3600s", "--threshold", "work=10ms")
                .run()
                .assertClean();

        assertThat(summaries(sandbox.read(bySetting).events()))
                .containsExactly("rare begin [4]", "rare end []", "rare instant [5]");
        assertThat(summaries(sandbox.read().events())).containsExactly("work whole [3]", "rare instant [5]");
    }

    @Test
    void aSpanWhoseArgumentsDoNotFitLosesEachOfItsEvents() throws Exception {
        Exit exit = sandbox.java(Misfits.class).recorded().run().assertStatus(0);

        assertThat(exit.messages()).hasSize(3);
        assertThat(sandbox.read().totals()).isEqualTo(new Totals(20, Map.of("bad_arguments", 10L * (2 + 2 + 2 + 1))));
    }

    @Test
    void overflowingRingsAccountForEveryBeginningAndEnd() throws Exception {
        Child record =
                sandbox.java(Flood.class).recorded("--buffer-size", "64k").start();
        Child.Pause ready = record.awaitPause("ready");
        record.suspend();
        ready.resume();
        record.awaitOutput("flooded");
        record.signal("CONT");
        record.awaitExit().assertStatus(0);

        Totals totals = sandbox.read().totals();
        assertThat(totals.events()).isPositive();
        assertThat(totals.losses()).containsOnlyKeys("rings_full");
        assertThat(totals.accountedFor()).isEqualTo(2L * Flood.WRITERS * Flood.SPANS_EACH);
    }

    @Test
    void aTypesFirstSpanMayComeAfterItsInstantsAreOnDisk() throws Exception {
        Child record = sandbox.java(LateFirstSpan.class).recorded().start();
        Child.Pause running = record.awaitPause("running");
        sandbox.awaitEventsOnDisk(events -> events > LateFirstSpan.TYPES);
        running.resume();
        Child.Pause spanned = record.awaitPause("spanned");
        Patience.await("the spans in a trace that is still written")
                .until(() -> sandbox.reader("print", sandbox.output())
                        .output()
                        .contains("late:" + (LateFirstSpan.TYPES - 1) + " [end "));
        spanned.resume();
        Exit exit = record.awaitExit().assertClean();

        assertThat(sandbox.read().totals())
                .isEqualTo(Totals.lossless(exit.number("instants") + 2 * LateFirstSpan.TYPES));
        assertThat(sandbox.stats().required("by_span"))
                .hasSize(LateFirstSpan.TYPES)
                .allMatch(span -> span.required("count").longValue() == 1);
    }

    @Test
    void percentilesMatchThePrintedDurations() throws Exception {
        sandbox.java(Spread.class).recorded().run().assertClean();

        long[] sorted = sandbox.read().events().stream()
                .filter(event -> event.phase().equals("end"))
                .mapToLong(event -> event.span().durationNs())
                .sorted()
                .toArray();
        JsonNode stats = sandbox.stats().required("by_span").required(0);
        assertThat(sorted).hasSize(Spread.SPANS);
        assertThat(stats.required("failed").longValue()).isEqualTo(Spread.SPANS / 50);
        assertThat(stats.required("max_ns").longValue()).isEqualTo(sorted[Spread.SPANS - 1]);
        Map.of("p50_ns", 500, "p99_ns", 990, "p999_ns", 999).forEach((key, permille) -> {
            long exact = sorted[Spread.SPANS * permille / 1000 - 1];
            assertThat(stats.required(key).longValue()).as(key).isBetween(exact, exact + exact / 1000);
        });
    }

    @Test
    void statsLoadsHdrHistogramOnlyForSpans() throws Exception {
        sandbox.java(Thresholds.class).recorded("-e", "rare").run().assertClean();

        assertThat(classesOfStats(sandbox.output())).doesNotContain("org.HdrHistogram.");
        assertThat(classesOfStats(sandbox.directory().resolve("built"))).contains("org.HdrHistogram.");
    }

    private String classesOfStats(Path traces) throws Exception {
        return sandbox.tool("stats", traces)
                .jvm("-verbose:class")
                .run()
                .assertSilent()
                .output();
    }

    private String text(String command) throws Exception {
        return sandbox.reader(command, sandbox.output()).assertSilent().output();
    }

    private static List<String> summaries(List<Event> events) {
        return events.stream()
                .map(event -> event.name() + " " + event.phase() + " " + event.values())
                .toList();
    }
}

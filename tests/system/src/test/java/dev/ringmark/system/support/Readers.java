package dev.ringmark.system.support;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.TraceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a directory of traces with {@code ringmark} and, where it is installed, with {@code babeltrace2}, and fails unless they agree. */
final class Readers {
    private static final Pattern DISCARDED =
            Pattern.compile("WARNING: Tracer discarded (\\d+) events? between .* within stream \".*/lost-(\\w+)\" .*");

    /** For the packet that opens a spool's later part with the chunk's count so far, which spans no time. */
    private static final Pattern REPEATED_TOTAL = Pattern.compile(
            "WARNING: Tracer may have discarded events between (\\S+) and \\1 in .*/chunk-(?!0+1/)\\d+/lost-.*");

    private static final Pattern SKIPS = Pattern.compile("events_skipped: ([\\d,]+)\\s+cause: (\\d+)");

    private static final Map<String, String> SKIP_CAUSES = Map.of("7", "sampled_out", "8", "rate_limited");

    private final Sandbox sandbox;
    private final Path traces;

    Readers(Sandbox sandbox, Path traces) {
        this.sandbox = sandbox;
        this.traces = traces;
    }

    Trace read() throws IOException, InterruptedException {
        Optional<Child> babeltrace = startBabeltrace();
        List<Event> events = new ArrayList<>();
        forEachEvent(events::add);
        JsonNode statistics = statistics();
        Totals totals = totalsIn(statistics);
        assertThat(events.size()).as("the events that print gives").isEqualTo(totals.events());
        assertThat(events).isSortedAccordingTo(Comparator.comparingLong(Event::timeNs));
        if (!events.isEmpty()) {
            assertThat(Event.nanosOf(statistics.required("first_time").textValue()))
                    .isEqualTo(events.get(0).timeNs());
            assertThat(Event.nanosOf(statistics.required("last_time").textValue()))
                    .isEqualTo(events.get(events.size() - 1).timeNs());
        }
        assertSpansCounted(events, statistics);
        if (babeltrace.isPresent()) {
            Exit shown = awaitSameTotals(babeltrace.get(), totals);
            Agreement.check(
                    events,
                    Files.readAllLines(shown.outputFile()).stream()
                            .filter(line -> !isLossEvent(line))
                            .map(ShownEvent::parse)
                            .toList());
        }
        return new Trace(events, totals.losses(), totals.skips());
    }

    Totals count() throws IOException, InterruptedException {
        Optional<Child> babeltrace = startBabeltrace();
        Totals totals = totalsIn(statistics());
        if (babeltrace.isPresent()) {
            awaitSameTotals(babeltrace.get(), totals);
        }
        return totals;
    }

    void forEachEvent(Consumer<Event> action) throws IOException, InterruptedException {
        Exit print = sandbox.reader("print", "--format", "json", traces).assertStatus(0);
        assertThat(print.errors()).allMatch(line -> line.matches("ringmark: [\\d,]+ events? (lost|skipped) .*"));
        try (Stream<String> lines = Files.lines(print.outputFile())) {
            lines.map(Event::parse).forEach(action);
        }
    }

    /** Negative while there is no trace. */
    long eventsSoFar() {
        long events = 0;
        try (EventCursor cursor = EventCursor.open(List.of(traces), halfWritten -> {})) {
            while (cursor.next()) {
                events += cursor.loss() == null ? 1 + cursor.skipAlike() : 0;
            }
            return events;
        } catch (TraceException none) {
            return -1;
        }
    }

    /** babeltrace2 repeats the events that a recording's snapshots share, so it gets each of those alone. */
    private boolean checkSnapshotsAlone() throws IOException, InterruptedException {
        List<Path> snapshots = FileTrees.all(traces).stream()
                .filter(path -> path.getFileName().toString().startsWith("snapshot-"))
                .toList();
        boolean overlap = snapshots.stream().map(Path::getParent).distinct().count() < snapshots.size();
        for (Path snapshot : overlap ? snapshots : List.<Path>of()) {
            new Readers(sandbox, snapshot).count();
        }
        return overlap;
    }

    /** As text even for counting, because only that output gives the number of discarded events. */
    private Optional<Child> startBabeltrace() throws IOException, InterruptedException {
        return Needs.hasOutsideReader("babeltrace2") && !checkSnapshotsAlone()
                ? Optional.of(
                        sandbox.command("babeltrace2", "--clock-seconds", "--no-delta", "--color=never", decompressed())
                                .start())
                : Optional.empty();
    }

    /** The traces themselves, or if they are compressed, a copy after {@code zstd -d}. */
    private Path decompressed() throws IOException, InterruptedException {
        if (FileTrees.files(traces).stream().noneMatch(file -> file.toString().endsWith(".zst"))) {
            return traces;
        }
        Needs.outsideReader("zstd");
        Path copy =
                Files.createTempDirectory(sandbox.directory(), "decompressed").resolve("traces");
        FileTrees.copy(traces, copy);
        sandbox.command("find", copy, "-name", "*.zst", "-exec", "zstd", "-d", "-q", "--rm", "{}", "+")
                .run()
                .assertSilent();
        return copy;
    }

    JsonNode statistics() throws IOException {
        return Event.JSON.readTree(sandbox.reader("stats", "--format", "json", traces)
                .assertSilent()
                .output());
    }

    private static void assertSpansCounted(List<Event> events, JsonNode statistics) {
        Map<String, Long> ended = new TreeMap<>();
        events.stream()
                .filter(event -> event.span() != null && event.span().durationNs() != null)
                .forEach(event -> ended.merge(event.name(), 1L, Long::sum));
        Map<String, Long> counted = new TreeMap<>();
        for (JsonNode span : statistics.required("by_span")) {
            counted.put(
                    span.required("name").textValue(), span.required("count").longValue());
        }
        counted.values().removeIf(count -> count == 0);
        assertThat(counted).as("the spans that stats counts").isEqualTo(ended);
    }

    private static Totals totalsIn(JsonNode statistics) {
        return new Totals(
                statistics.required("events").longValue(), byCause(statistics, "lost"), byCause(statistics, "skipped"));
    }

    private Exit awaitSameTotals(Child babeltrace, Totals totals) throws IOException, InterruptedException {
        Exit shown = babeltrace.awaitExit().assertStatus(0);
        assertThat(totalsOf(shown))
                .as("the totals of babeltrace2, against those of stats")
                .isEqualTo(totals);
        return shown;
    }

    private static Map<String, Long> byCause(JsonNode statistics, String key) {
        Map<String, Long> counts = new TreeMap<>();
        statistics
                .required(key + "_by_cause")
                .properties()
                .forEach(cause -> counts.put(cause.getKey(), cause.getValue().longValue()));
        assertThat(statistics.required(key).longValue())
                .as("the sum of the causes of %s", key)
                .isEqualTo(counts.values().stream().mapToLong(Long::longValue).sum());
        return counts;
    }

    /** babeltrace2 has no word for skips, but shows their packets. It gets those streams alone, each as a trace. */
    private Map<String, Long> skipsInBabeltrace() throws IOException, InterruptedException {
        Map<String, Long> skips = new TreeMap<>();
        for (Path stream : FileTrees.files(traces)) {
            if (stream.getFileName().toString().startsWith("skipped-")) {
                Path alone = Files.createTempDirectory(sandbox.directory(), "skips");
                Files.copy(stream, alone.resolve("stream"));
                Files.copy(stream.resolveSibling("metadata"), alone.resolve("metadata"));
                Exit details = sandbox.command("babeltrace2", "-c", "sink.text.details", alone)
                        .run();
                FileTrees.delete(alone);
                List<MatchResult> packets =
                        SKIPS.matcher(details.assertSilent().output()).results().toList();
                assertThat(packets).as("the packets of %s", stream).isNotEmpty();
                MatchResult last = packets.get(packets.size() - 1);
                skips.merge(SKIP_CAUSES.get(last.group(2)), totalIn(last) - totalIn(packets.get(0)), Long::sum);
            }
        }
        skips.values().removeIf(count -> count == 0);
        return skips;
    }

    private static long totalIn(MatchResult packet) {
        return Long.parseLong(packet.group(1).replace(",", ""));
    }

    private Totals totalsOf(Exit babeltrace) throws IOException, InterruptedException {
        Map<String, Long> losses = new TreeMap<>();
        for (String warning : babeltrace.errors()) {
            if (REPEATED_TOTAL.matcher(warning).matches()) {
                continue;
            }
            Matcher discarded = DISCARDED.matcher(warning);
            assertThat(discarded.matches())
                    .as("babeltrace2 only counts losses, but said: %s", warning)
                    .isTrue();
            losses.merge(discarded.group(2), Long.parseLong(discarded.group(1)), Long::sum);
        }
        try (Stream<String> lines = Files.lines(babeltrace.outputFile())) {
            return new Totals(lines.filter(line -> !isLossEvent(line)).count(), losses, skipsInBabeltrace());
        }
    }

    static boolean isLossEvent(String line) {
        return line.contains(" ringmark:lost: ");
    }
}

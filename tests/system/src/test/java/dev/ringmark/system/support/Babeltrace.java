package dev.ringmark.system.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ringmark.analysis.MissingEvents;
import dev.ringmark.analysis.print.JsonPrinter;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.Selection;
import dev.ringmark.decoder.TraceException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Compares the decoder, value for value, with Babeltrace 2's own library on traces of any tracer. */
public final class Babeltrace {
    public static final Path SCRIPTS = Product.CHECKOUT.resolve("tests/system/src/test/foreign");

    /** Holds the babeltrace2 and the python3 with bt2 that are used for CTF 2, which takes version 2.1. */
    private static final Path CTF2_TOOLS = Path.of(System.getProperty("ringmark.test.ctf2Tools", "/usr/bin"));

    public static final String CTF2_COMMAND = CTF2_TOOLS.resolve("babeltrace2").toString();

    private static final String PYTHON = "/usr/bin/python3";

    /** Events as sorted lines, since readers may order those of equal time differently. */
    public record Reading(List<String> events, long lost, long lostPackets) {
        public void assertSameAs(Reading expected, Path trace) {
            for (int i = 0; i < Math.min(events.size(), expected.events.size()); i++) {
                assertThat(events.get(i)).as("event %d of %s", i, trace).isEqualTo(expected.events.get(i));
            }
            assertThat(List.of((long) events.size(), lost, lostPackets))
                    .as("the events, lost events and lost packets of %s", trace)
                    .isEqualTo(List.of((long) expected.events.size(), expected.lost, expected.lostPackets));
        }
    }

    private Babeltrace() {}

    public static List<Reading> read(Sandbox sandbox, List<Path> traces) throws IOException, InterruptedException {
        Needs.outsideReader("babeltrace2");
        boolean bindings = Files.isExecutable(Path.of(PYTHON))
                && sandbox.command(PYTHON, "-c", "import bt2").run().status() == 0;
        assumeTrue(bindings || "true".equals(System.getenv("CI")), "python3-bt2 is not installed");
        return read(sandbox, PYTHON, traces);
    }

    /** Skips the test without Babeltrace 2.1. */
    public static List<Reading> readCtf2(Sandbox sandbox, List<Path> traces) throws IOException, InterruptedException {
        assumeCtf2(sandbox);
        return read(sandbox, CTF2_TOOLS.resolve("python3").toString(), traces);
    }

    public static void assumeCtf2(Sandbox sandbox) throws IOException, InterruptedException {
        Path python = CTF2_TOOLS.resolve("python3");
        assumeTrue(
                Files.isExecutable(python)
                        && sandbox.command(python, "-c", "from bt2 import _BlobFieldConst")
                                        .run()
                                        .status()
                                == 0,
                "there is no Babeltrace 2.1; set ringmark.test.ctf2Tools to a directory with its babeltrace2 and python3");
    }

    private static List<Reading> read(Sandbox sandbox, String python, List<Path> traces)
            throws IOException, InterruptedException {
        Exit exit = sandbox.command(traces.toArray())
                .under(python, SCRIPTS.resolve("babeltrace_json.py").toString())
                .run()
                .assertStatus(0);
        List<Reading> readings = new ArrayList<>();
        for (String line : Files.readAllLines(exit.outputFile())) {
            JsonNode result = Event.JSON.readTree(line);
            List<String> events = new ArrayList<>();
            for (JsonNode event : result.get("events")) {
                events.add(line(event.get("ns").asLong(), event, (ObjectNode) event.get("context")));
            }
            Collections.sort(events);
            readings.add(new Reading(
                    events,
                    result.get("lost").asLong(),
                    result.get("lost_packets").asLong()));
        }
        return readings;
    }

    /** What Ringmark's JSON says, with the context under the names that the trace gives it. */
    public static Reading readWithRingmark(Path trace, Selection selection) throws IOException, TraceException {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        MissingEvents missing;
        try (EventCursor cursor = EventCursor.open(List.of(trace), damage -> {
            throw new AssertionError(damage.message());
        })) {
            cursor.select(selection);
            missing = JsonPrinter.print(cursor, printed);
        }
        List<String> events = new ArrayList<>();
        long previousNs = Long.MIN_VALUE;
        for (String line : printed.toString(UTF_8).lines().toList()) {
            JsonNode event = Event.JSON.readTree(line);
            long ns = Duration.between(
                            Instant.EPOCH, Instant.parse(event.get("time").asText()))
                    .toNanos();
            assertThat(ns).as("the order of times in %s", trace).isGreaterThanOrEqualTo(previousNs);
            previousNs = ns;
            ObjectNode context =
                    event.has("context") ? (ObjectNode) event.get("context") : Event.JSON.createObjectNode();
            Map.of("cpu", "cpu_id", "tid", "vtid").forEach((ours, theirs) -> {
                if (event.has(ours)) {
                    context.set(theirs, event.get(ours));
                }
            });
            events.add(line(ns, event, context));
        }
        Collections.sort(events);
        return new Reading(events, missing.lost().total(), missing.lost().packets());
    }

    /** The process and the thread's name are left out, as Ringmark also takes them from the environment. */
    public static String line(long ns, JsonNode event, ObjectNode context) {
        Map<String, JsonNode> sorted = new TreeMap<>();
        context.properties().forEach(member -> sorted.put(member.getKey(), member.getValue()));
        sorted.keySet().removeAll(List.of("vpid", "pid", "procname"));
        if (!sorted.containsKey("vtid") && sorted.containsKey("tid")) {
            sorted.put("vtid", sorted.remove("tid"));
        }
        return ns + " " + event.get("name") + " " + sorted + " " + event.get("fields");
    }
}

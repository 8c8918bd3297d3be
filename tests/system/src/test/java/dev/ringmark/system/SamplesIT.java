package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.shop.Searching;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Event;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code --jvm cpu,alloc}, and what {@code explain} makes of the samples. */
class SamplesIT {
    private static final String CPU = "jvm:cpu_sample";

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void theCauseNamesTheHotCodeAndWhoAllocatedBeforeAPause() throws Exception {
        sandbox.java(Searching.class, "search", "export")
                .jvm("-XX:+UseSerialGC", "-Xmn64m")
                .recorded("--jvm", "all")
                .run()
                .assertStatus(0);

        assertThat(slowest("shop:search").get("cause").textValue())
                .containsPattern(
                        "in java\\.util\\.regex\\S*, called from com\\.shop\\.Searching\\.find:\\d+ \\(\\d+ of \\d+ samples\\)");
        JsonNode allocations = slowest("shop:victim").get("parts").findValues("allocations").stream()
                .filter(JsonNode::isObject)
                .findFirst()
                .orElseThrow();
        assertThat(allocations.at("/operations/0/text").textValue()).isEqualTo("shop:export");
        assertThat(allocations.at("/sites/0/text").textValue())
                .matches("com.shop.Searching.fill:\\d+, mostly long\\[]");
        Trace trace = sandbox.read();
        assertThat(trace.losses()).isEmpty();
        assertResolves(trace);
        assertThat(trace.named("jvm:stack"))
                .map(stack -> stack.fields().get("frame_ids"))
                .doesNotHaveDuplicates();
        assertThat(trace.named(CPU))
                .map(sample -> sample.fields().get("sampled").toString())
                .noneMatch(name -> name.startsWith("ringmark-"));
    }

    @Test
    void aLaterChunkHasTheStacksOfItsSamplesThoughTheRecordingSamples() throws Exception {
        Child record = sandbox.java(Searching.class, "background", "running")
                .recorded(
                        "--jvm",
                        "cpu,sleep",
                        "--rotate-every",
                        "3s",
                        "--sample",
                        "*_sample=50%,*:stack=50%,*:frame=50%",
                        "-x",
                        "shop:*")
                .start();
        Child.Pause running = record.awaitPause("running");

        List<Event> checked = List.of();
        for (int number = 2; checked.stream().noneMatch(event -> event.name().equals(CPU)); number++) {
            assertThat(number).as("chunks that outlast a flush of JFR's").isLessThan(20);
            checked = withoutTheLastFlush(awaitFinishedChunk(number));
        }
        running.resume();
        record.awaitExit().assertStatus(0);

        assertResolves(new Trace(checked, Map.of(), Map.of()));
    }

    @Test
    void aSnapshotOfRingsThatHaveWrappedResolvesAlone() throws Exception {
        sandbox.java(Searching.class, "wrap")
                .recorded(
                        "--jvm", "cpu=2ms", "-m", "Searching::find", "--when-full", "overwrite", "--buffer-size", "8m")
                .run()
                .assertStatus(0);

        Path ofAgent = ofAgent("snapshot-000001").get(0);
        assertThat(ofAgent.resolve("lost-overwritten")).exists();
        List<Event> events = sandbox.reader("print", ofAgent, "-e", "jvm:*", "--format", "json")
                .output()
                .lines()
                .filter(line -> line.contains("\"jvm:"))
                .map(Event::parse)
                .toList();
        assertResolves(new Trace(events, Map.of(), Map.of()));
    }

    @Test
    void aPeriodThatJfrCannotKeepIsRefused() throws Exception {
        assertThat(sandbox.tool("record", "--jvm", "cpu=0", "--", "true")
                        .run()
                        .assertStatus(2)
                        .errors())
                .anyMatch(line ->
                        line.contains("\"cpu=0\" gives the time between samples, which must be from 1ms to 1s"));
    }

    private Trace awaitFinishedChunk(int number) throws Exception {
        Path next = Patience.await("a chunk of samples")
                .until(() -> ofAgent("chunk-%06d".formatted(number + 1)), found -> !found.isEmpty())
                .get(0);
        return sandbox.read(next.resolveSibling("chunk-%06d".formatted(number)));
    }

    private List<Path> ofAgent(String name) throws IOException {
        List<Path> found = new ArrayList<>();
        for (Path directory : DaemonRig.find(sandbox.output(), name)) {
            if (Files.readString(directory.resolve("metadata")).contains(CPU)) {
                found.add(directory);
            }
        }
        return found;
    }

    /** Stacks that a rotation has parted from their samples come with the next flush, which ends with its coverage. */
    private static List<Event> withoutTheLastFlush(Trace chunk) {
        List<Event> flushes = chunk.named("jvm:wait_coverage");
        long untilNs = flushes.size() < 2 ? 0 : flushes.get(flushes.size() - 2).timeNs();
        return chunk.events().stream()
                .filter(event -> !event.name().equals(CPU) || event.timeNs() < untilNs)
                .toList();
    }

    private JsonNode slowest(String name) throws Exception {
        return new ObjectMapper()
                .readTree(sandbox.reader("explain", sandbox.output(), "-e", name, "--format", "json")
                        .output())
                .at("/slowest/0");
    }

    private static void assertResolves(Trace trace) {
        Set<Object> frames = new HashSet<>();
        trace.named("jvm:frame").forEach(frame -> frames.add(frame.fields().get("frame_id")));
        Map<Long, List<?>> stacks = new HashMap<>(Map.of(0L, List.of()));
        trace.named("jvm:stack")
                .forEach(stack -> stacks.put(
                        stack.number("stack_id"), (List<?>) stack.fields().get("frame_ids")));
        assertThat(trace.events())
                .filteredOn(event -> event.name().endsWith("_sample"))
                .isNotEmpty()
                .allSatisfy(sample -> assertThat(stacks.get(sample.number("stack_id")))
                        .isNotNull()
                        .allMatch(frames::contains));
    }
}

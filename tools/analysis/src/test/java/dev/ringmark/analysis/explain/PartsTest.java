package dev.ringmark.analysis.explain;

import static dev.ringmark.analysis.explain.ExplainerTest.explain;
import static dev.ringmark.analysis.explain.Incident.MS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.analysis.output.ScratchDirectory;
import dev.ringmark.analysis.report.TimedTrace;
import dev.ringmark.format.EventType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PartsTest {
    private static final int REQUESTS = 6;

    @TempDir
    Path root;

    @Test
    void onAnEventLoopACallGoesToItsRequest() throws Exception {
        assertThat(explain(EventLoop.write(root, true), 2))
                .map(PartsTest::parts)
                .containsExactly(
                        List.of("50 OWN second", "30 UNKNOWN", "20 OWN job"),
                        List.of("30 OWN query", "30 UNKNOWN", "10 OWN first"));
    }

    @Test
    void withoutRequestIdsItGoesToNeither() throws Exception {
        assertThat(explain(EventLoop.write(root, false), 2))
                .map(PartsTest::parts)
                .containsExactly(List.of("70 OWN second", "30 UNKNOWN"), List.of("60 UNKNOWN", "10 OWN first"));
    }

    @Test
    void aThreadThatWaitsForItsWorkerGivesItsTimeToTheWorkerAndAPauseCountsOnlyWhereItHeldUp() throws Exception {
        TimedTrace trace = new TimedTrace(root, "shop").withRequests().in(1);
        EventType request = trace.define("request", "");
        EventType join = trace.define("join", "");
        EventType task = trace.define("task", "");
        EventType park = trace.defineReported("jvm:park", "waiter_tid %ld");
        EventType sleep = trace.defineReported("jvm:sleep", "waiter_tid %ld");
        EventType pause = trace.defineReported("jvm:gc_pause", "collector %s");
        trace.on(1, "main").at(0).begin(request, 1).at(5 * MS).begin(join, 2);
        trace.on(2, "worker").at(10 * MS).begin(task, 3).at(90 * MS).end(task, 3, 80 * MS, null);
        trace.on(1, "main").at(92 * MS).end(join, 2, 87 * MS, null).at(100 * MS).end(request, 1, 100 * MS, null);
        trace.reported(park, 5 * MS, 87 * MS, 1L).reported(sleep, 10 * MS, 60 * MS, 2L);
        trace.reported(pause, 20 * MS, 10 * MS, "in the sleep").reported(pause, 75 * MS, 4 * MS, "after it");

        Explanation slow = explain(trace.finish(), 1).get(0);

        assertThat(slow.cause()).isEqualTo("60 ms (60%) in jvm:sleep, in task on worker");
        assertThat(parts(slow))
                .containsExactly("60 WAIT task", "16 OWN task", "13 OWN request", "7 WAIT join", "4 PAUSE");
    }

    /** Each call is named after its request. Requests overlap on few threads, and calls nest, overlap and change threads. */
    @Property(tries = 150, seed = "16")
    void thePartsAddUpAndNameOnlyTheRequestsOwnCalls(@ForAll long seed, @ForAll boolean withRequestIds)
            throws Exception {
        Path directory = Files.createTempDirectory("parts");
        try {
            List<Drawn> drawn = new ArrayList<>();
            Path trace = write(directory, new Random(seed), withRequestIds, drawn);

            List<Explanation> explanations = explain(trace, Candidates.MOST);

            assertThat(explanations).isNotEmpty();
            for (Explanation explanation : explanations) {
                long durationNs = explanation.span().durationNs();
                assertThat(explanation.parts().stream().mapToLong(Part::ns)).allMatch(ns -> ns > 0);
                assertThat(explanation.parts().stream().mapToLong(Part::ns).sum())
                        .isEqualTo(durationNs);
                assertThat(ExplanationText.shares(explanation.parts()).stream()
                                .mapToInt(share -> Integer.parseInt(share.replace("%", "")))
                                .sum())
                        .isEqualTo(100);
                assertThat(explanation.calls().stream()
                                .mapToLong(Explanation.Path::ownNs)
                                .sum())
                        .isLessThanOrEqualTo(durationNs);
                Drawn span = drawn.get((int) explanation.span().id());
                Stream.concat(
                                explanation.calls().stream().map(Explanation.Path::operation),
                                explanation.parts().stream()
                                        .map(Part::operation)
                                        .filter(Objects::nonNull))
                        .map(operation ->
                                drawn.get(Integer.parseInt(operation.name().text())))
                        .forEach(call -> assertMayBeInside(call, span, withRequestIds, drawn));
            }
        } finally {
            ScratchDirectory.delete(directory);
        }
    }

    private record Drawn(int id, int request, int thread, int endingThread, long startNs, long endNs) {
        boolean contains(Drawn other) {
            return startNs <= other.startNs && other.endNs <= endNs;
        }
    }

    private static void assertMayBeInside(Drawn call, Drawn span, boolean withRequestIds, List<Drawn> all) {
        assertThat(span.contains(call)).as("%s contains %s", span, call).isTrue();
        if (withRequestIds) {
            assertThat(call.request()).isEqualTo(span.request());
        } else {
            assertThat(call.thread()).isEqualTo(span.thread());
            assertThat(all)
                    .as("another parent of %s than %s", call, span)
                    .noneMatch(other -> !call.equals(span)
                            && other.thread() == span.thread()
                            && other.contains(call)
                            && !other.contains(span)
                            && !span.contains(other));
        }
    }

    private static Path write(Path directory, Random random, boolean withRequestIds, List<Drawn> drawn)
            throws IOException {
        for (int request = 1; request <= REQUESTS; request++) {
            long startNs = random.nextInt(1000) * MS;
            draw(random, request, 1 + random.nextInt(2), startNs, startNs + (50 + random.nextInt(500)) * MS, 0, drawn);
        }
        TimedTrace trace = new TimedTrace(directory, "shop").withRequests();
        List<EventType> types = drawn.stream()
                .map(span -> trace.define(Integer.toString(span.id()), ""))
                .toList();
        List<Map.Entry<Long, Drawn>> edges = new ArrayList<>();
        drawn.forEach(span -> edges.addAll(List.of(Map.entry(span.startNs(), span), Map.entry(span.endNs(), span))));
        edges.sort(Map.Entry.comparingByKey());
        for (Map.Entry<Long, Drawn> edge : edges) {
            Drawn span = edge.getValue();
            trace.at(edge.getKey()).in(withRequestIds ? span.request() : 0);
            if (edge.getKey() == span.startNs()) {
                trace.on(span.thread(), "t").begin(types.get(span.id()), span.id());
            } else {
                trace.on(span.endingThread(), "t")
                        .end(types.get(span.id()), span.id(), span.endNs() - span.startNs(), null);
            }
        }
        List<EventType> waits = Stream.of("park", "sleep")
                .map(name -> trace.defineReported("jvm:" + name, "waiter_tid %ld"))
                .toList();
        List<EventType> pauses = Stream.of("gc_pause", "safepoint")
                .map(name -> trace.defineReported("jvm:" + name, ""))
                .toList();
        for (int i = 0; i < 12; i++) {
            trace.reported(
                    waits.get(i % 2), random.nextLong(1500 * MS), random.nextLong(200 * MS), 1L + random.nextInt(4));
            trace.reported(pauses.get(i % 2), random.nextLong(1500 * MS), random.nextLong(20 * MS));
        }
        return trace.finish();
    }

    private static void draw(
            Random random, int request, int thread, long startNs, long endNs, int depth, List<Drawn> drawn) {
        drawn.add(new Drawn(
                drawn.size(),
                request,
                thread,
                random.nextInt(5) == 0 ? 1 + random.nextInt(4) : thread,
                startNs,
                endNs));
        for (int callees = depth == 3 || endNs - startNs < MS ? 0 : random.nextInt(4); callees > 0; callees--) {
            long fromNs = random.nextLong(startNs + 1, endNs - 1);
            // Some outlive their callers.
            long toNs = random.nextLong(fromNs + 1, random.nextInt(8) == 0 ? endNs + 50 * MS : endNs);
            draw(
                    random,
                    request,
                    random.nextInt(3) == 0 ? 1 + random.nextInt(4) : thread,
                    fromNs,
                    toNs,
                    depth + 1,
                    drawn);
        }
    }

    private static List<String> parts(Explanation explanation) {
        return explanation.parts().stream()
                .map(part -> part.ns() / MS + " " + part.kind()
                        + (part.operation() == null
                                ? ""
                                : " " + part.operation().title()))
                .toList();
    }
}

package dev.ringmark.system.auto;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.support.Event;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Slow;
import dev.ringmark.system.support.Trace;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ExecutorsIT {
    /** Each step, its request, and the pool of the task that it ran in. */
    private static final String STEPS = """
            execute: /fixed in fixed
            after execute: none
            releasing: none
            submit: /queued in fixed
            without super: /subclass in without-super
            after without super: none
            with super: /super in with-super
            with super: /super in with-super
            first task: /fresh in fresh
            second task: none
            throwing: /throws in fresh
            after throwing: none
            behind a backlog: none
            behind a backlog: none
            of two requests: none
            of two requests: none
            also outside: none
            also outside: none
            alone again: /alone in fixed
            after removal: /next in fixed
            filler: none
            filler: none
            by the caller: /caller
            rejected: /rejected
            after rejection: /next in fixed
            after clearing: none
            delayed: /delayed in timer
            period 1: /periodic in timer
            period 2: none
            stolen: /fork in pair
            forking: /fork in pair
            after fork: none
            invoked: /helps in single
            taken back: /helps in single
            helped: none in single
            after helping: /helps in single
            run async: /async in ForkJoinPool.commonPool-worker
            home-made: /home-made in home-made
            later: /later in home-made
            then: /waits in HTTP-Dispatcher
            then async: /waits in fixed
            then home-made: /waits in home-made
            both: /waits in main
            either: /waits in HTTP-Dispatcher
            nobody's: none
            nobody's async: none
            own: /completes
            after completing: /completes
            after both: none
            """;

    private static final String VIRTUAL_STEPS = """
            virtual task: /virtual in virtual
            virtual thread: /virtual in virtual
            virtual outside: none
            virtual worker: /pooled in virtual
            virtual worker later: none
            """;

    private static final int CROWD = 300;
    private static final String[] OPTIONS = {"--auto", "http,executor", "-m", "RequestSteps::step{name=arg1}"};

    /** With fewer threads, CompletableFuture would not use it before JDK 25. */
    private static final String COMMON_POOL = "-Djava.util.concurrent.ForkJoinPool.common.parallelism=2";

    /** For two clocks' readings of one moment. */
    private static final long SLACK_NS = 10_000;

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void aTaskRunsWithTheRequestThatHandedItOverAndWithNoOther() throws Exception {
        SampleService service = SampleService.compile(sandbox, "Handoffs");

        checkHandoffs(service.recordSecondRound(service.command().jvm(COMMON_POOL), OPTIONS));
    }

    @Test
    @Slow
    void soItDoesWhenPoolsAndTheJdksOwnThreadsStartInsideRequests() throws Exception {
        SampleService.compile(sandbox, "Handoffs")
                .command()
                .jvm(COMMON_POOL, "-Drounds=1")
                .recorded(OPTIONS)
                .run()
                .assertStatus(0);

        checkHandoffs(sandbox.read());
    }

    @Test
    void theAgentsClassLoaderIsCollectedThoughTasksOutlastTheRecording() throws Exception {
        SampleService service = SampleService.compile(sandbox, "Detached");

        Trace trace =
                service.recordSecondRound(service.command().jvm("-XX:SoftRefLRUPolicyMSPerMB=0"), "--auto", "all");

        assertThat(trace.named("executor:task"))
                .map(Event::phase)
                .containsExactlyInAnyOrder("begin", "end", "begin", "end", "begin");
    }

    private static void checkHandoffs(Trace trace) throws IOException {
        Map<String, String> paths = new HashMap<>();
        trace.named("http:server").stream()
                .filter(event -> event.phase().equals("begin"))
                .forEach(event ->
                        paths.put(event.traceId(), (String) event.fields().get("path")));
        List<String> steps = new ArrayList<>(STEPS.lines().toList());
        // The timer of /later hands its stage on, in a task of its own.
        Map<String, Long> tasks =
                new HashMap<>(Map.of("/super", 3L, "/next", 2L, "/fork", 2L, "/later", 2L, "/waits", 5L));
        for (String path :
                "fixed queued subclass fresh throws alone delayed periodic helps async home-made".split(" ", -1)) {
            tasks.put("/" + path, 1L);
        }
        if (Product.javaVersion() >= 21) {
            steps.addAll(VIRTUAL_STEPS.lines().toList());
            steps.addAll(Collections.nCopies(CROWD, "crowd: /crowd in virtual"));
            tasks.putAll(Map.of("/virtual", 2L, "/pooled", 1L, "/crowd", (long) CROWD));
        }
        if (Product.javaVersion() >= 25) {
            steps.addAll(
                    List.of("delayed: /pair-delayed in pair", "period 1: /pair-periodic in pair", "period 2: none"));
            tasks.putAll(Map.of("/pair-delayed", 1L, "/pair-periodic", 1L));
        }
        assertThat(stepsOf(trace, paths)).containsExactlyInAnyOrderElementsOf(steps);
        assertThat(trace.named("executor:task").stream()
                        .filter(event -> event.phase().equals("begin"))
                        .collect(Collectors.groupingBy(
                                event -> paths.getOrDefault(event.traceId(), "none"), Collectors.counting())))
                .isEqualTo(tasks);
        checkFields(trace, paths);
        assertThat(trace.events().toString()).doesNotContain("secret");
    }

    private static void checkFields(Trace trace, Map<String, String> paths) {
        Map<String, Call> requests = new HashMap<>();
        Call.named(trace, "http:server").forEach(call -> requests.put(call.text("path"), call));
        Map<String, Call> lastTasks = new HashMap<>();
        Call.named(trace, "executor:task").forEach(call -> lastTasks.put(paths.get(call.traceId()), call));

        assertThat(List.of("/fixed", "/queued", "/throws", "/delayed", "/helps", "/async"))
                .map(path -> lastTasks.get(path).text("task"))
                .containsExactly(
                        "PoolCases$$Lambda",
                        "PoolCases$Report",
                        "PoolCases$$Lambda",
                        "PoolCases$$Lambda",
                        "FutureCases$$Lambda",
                        "FutureCases$$Lambda");
        Call queued = lastTasks.get("/queued");
        assertThat(queued.fields())
                .containsEntry(
                        "submitter_tid", trace.named("http:server").get(0).tid());
        assertThat(readyNs(queued)).isGreaterThan(requests.get("/queued").startNs());
        Call release = Call.named(trace, "RequestSteps::step").stream()
                .filter(step -> step.text("name").equals("releasing"))
                .findFirst()
                .orElseThrow();
        assertThat((Long) queued.fields().get("queued_ns") + SLACK_NS)
                .as("it waited all through that step")
                .isGreaterThan(release.durationNs());
        for (String path : List.of("/delayed", "/later")) {
            assertThat(readyNs(lastTasks.get(path)) + SLACK_NS)
                    .as("a delay is no time in a queue")
                    .isGreaterThan(requests.get(path).startNs() + MILLISECONDS.toNanos(50));
        }
    }

    private static long readyNs(Call task) {
        return task.startNs() - (Long) task.fields().get("queued_ns");
    }

    private static List<String> stepsOf(Trace trace, Map<String, String> paths) {
        Map<Long, Deque<Object>> poolsByThread = new HashMap<>();
        List<String> steps = new ArrayList<>();
        for (Event event : trace.events()) {
            Deque<Object> pools = poolsByThread.computeIfAbsent(event.tid(), first -> new ArrayDeque<>());
            boolean begins = event.phase().equals("begin");
            if (event.name().equals("executor:task")) {
                if (begins) {
                    pools.push(event.fields().get("pool"));
                } else {
                    pools.pop();
                }
            } else if (event.name().equals("RequestSteps::step") && begins) {
                steps.add(event.fields().get("name") + ": "
                        + (event.traceId() == null ? "none" : paths.get(event.traceId()))
                        + (pools.isEmpty() ? "" : " in " + pools.peek()));
            }
        }
        return steps;
    }
}

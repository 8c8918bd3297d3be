package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.Marker;
import dev.ringmark.RequestContext;
import dev.ringmark.Span;
import dev.ringmark.TraceId;
import dev.ringmark.Tracepoint;
import dev.ringmark.recording.Recording;
import dev.ringmark.system.support.Event;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Needs;
import dev.ringmark.system.support.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A request's id reaches its events, on whichever thread, and no others. */
class RequestContextIT {
    private static final String A = "4bf92f3577b34da6a3ce929d0e0e4736";
    private static final String B = TraceId.of("req-17").toString();

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void idsFollowTheWorkAndSelectItsEvents() throws Exception {
        sandbox.java(Requests.class).recorded("--context", "trace-id").run().assertClean();

        assertThat(sandbox.read().events())
                .extracting(event -> event.phase() + event.values() + " " + event.traceId())
                .containsExactly(
                        "instant[before] null",
                        "instant[1] " + A,
                        "instant[pooled] " + A,
                        "instant[not wrapped] null",
                        "instant[left open] " + B,
                        "begin[handed] " + A,
                        "begin[2] " + A,
                        "instant[next task] null",
                        "instant[bare task] null",
                        "end[] " + A,
                        "end[] " + A,
                        "instant[other] " + B);
        assertThat(tool("print", "--trace-id", "req-17").assertSilent().output().lines())
                .map(line -> line.substring(line.indexOf("step")))
                .containsExactly("step at left open [trace " + B + "]", "step at other [trace " + B + "]");
        assertThat(tool("stats", "--format=json", "--trace-id", "00-" + A + "-00f067aa0ba902b7-01")
                        .assertSilent()
                        .output())
                .startsWith("{\"events\":6,")
                .contains("{\"name\":\"step\",\"count\":1,", "\"in_flight\":[]");
        Exit unknown = tool("print", "--trace-id", "req-18").assertStatus(0);
        assertThat(unknown.output()).isEmpty();
        assertThat(unknown.onlyMessage()).contains("no event has the request id " + TraceId.of("req-18"));
    }

    @Test
    void onlyRecordingsThatAskStoreIds() throws Exception {
        sandbox.java(SideBySide.class).recordingItself().run().assertClean();

        assertThat(sandbox.read().events()).extracting(Event::traceId).containsExactly(null, null, null);
        assertThat(sandbox.read(sandbox.directory().resolve("asking")).events())
                .extracting(event -> event.phase() + " " + event.traceId())
                .containsExactly("instant " + A, "whole " + A);
        assertThat(tool("print", "--trace-id", A).assertStatus(1).onlyMessage()).contains("--context trace-id");
    }

    @Test
    void manyRequestsShareAPool() throws Exception {
        assertEachTaskHasItsOwnId("newWorkStealingPool");
    }

    @Test
    void virtualThreadsCarryTheirRequests() throws Exception {
        Needs.virtualThreads();

        assertEachTaskHasItsOwnId("newVirtualThreadPerTaskExecutor");
    }

    private void assertEachTaskHasItsOwnId(String executor) throws Exception {
        sandbox.java(Many.class, executor)
                .recordingItself()
                .env("RINGMARK_CONTEXT", "trace-id")
                .run()
                .assertClean();

        assertThat(sandbox.read().events()).hasSize(2 * Many.TASKS).allSatisfy(event -> {
            long n = event.number("n");
            assertThat(event.traceId()).isEqualTo(n % 3 == 0 ? null : new TraceId(n, -n).toString());
        });
    }

    private Exit tool(String... arguments) throws Exception {
        return sandbox.tool(Stream.concat(Stream.of(arguments), Stream.of(sandbox.output()))
                        .toArray())
                .run();
    }

    static final class Requests {
        record Order(long id) {}

        static final Marker STEP = Marker.define("step", "at %s");
        static final Tracepoint<Order> ORDER = Tracepoint.define("order", Order.class);

        public static void main(String[] args) throws Exception {
            ExecutorService bare = Executors.newSingleThreadExecutor();
            ExecutorService pool = RequestContext.wrap(bare);
            STEP.mark("before");
            RequestContext.Scope first = RequestContext.open(TraceId.of(A));
            ORDER.emit(new Order(1));
            pool.submit(() -> STEP.mark("pooled")).get();
            bare.submit(() -> STEP.mark("not wrapped")).get();
            pool.submit(() -> {
                        RequestContext.open(TraceId.of("req-17"));
                        STEP.mark("left open");
                    })
                    .get();
            Span handed = STEP.span("handed");
            Span order = ORDER.span(new Order(2));
            first.close();
            pool.submit(() -> STEP.mark("next task")).get();
            bare.submit(() -> STEP.mark("bare task")).get();
            RequestContext.Scope second = RequestContext.open(TraceId.of("req-17"));
            pool.submit(handed::close).get();
            order.close();
            STEP.mark("other");
            second.close();
            pool.shutdown();
        }
    }

    static final class SideBySide {
        public static void main(String[] args) throws IOException {
            Recording asking = Recording.builder(Path.of("asking"))
                    .traceIds(true)
                    .threshold("*", Duration.ZERO)
                    .start();
            RequestContext.Scope scope = RequestContext.open(TraceId.of(A));
            Requests.STEP.mark("instant");
            Span span = Requests.STEP.span("span");
            scope.close();
            span.close();
            asking.stop();
        }
    }

    static final class Many {
        static final int TASKS = 1000;
        static final Marker TASK = Marker.define("task", "n %d");

        public static void main(String[] args) throws Exception {
            ExecutorService pool = RequestContext.wrap(
                    (ExecutorService) Executors.class.getMethod(args[0]).invoke(null));
            List<Future<?>> tasks = new ArrayList<>();
            for (int i = 0; i < TASKS; i++) {
                long n = i;
                RequestContext.Scope scope = RequestContext.open(n % 3 == 0 ? null : new TraceId(n, -n));
                tasks.add(pool.submit(() -> {
                    TASK.mark(n);
                    // A virtual thread may go on on another carrier.
                    LockSupport.parkNanos(1000);
                    TASK.mark(n);
                }));
                scope.close();
            }
            for (Future<?> task : tasks) {
                task.get();
            }
            pool.shutdown();
        }
    }
}

package dev.ringmark.system;

import dev.ringmark.system.support.Child;
import java.util.stream.Collectors;
import java.time.Duration;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.FileTrees;
import java.nio.file.Files;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import dev.ringmark.Marker;
import dev.ringmark.NotRecorded;
import java.nio.file.Path;
import dev.ringmark.system.support.Program;
import org.junit.jupiter.api.extension.RegisterExtension;
import dev.ringmark.RequestContext;
import dev.ringmark.system.support.Sandbox;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import java.util.concurrent.TimeUnit;
import dev.ringmark.system.support.Totals;
import dev.ringmark.system.support.Trace;
import dev.ringmark.TraceId;
import dev.ringmark.Tracepoint;
import java.util.UUID;
import static org.assertj.core.api.Assertions.assertThat;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ringmark.system.support.Event;
import dev.ringmark.recording.Recording;

/** Filters, sampling, rate limits, stack traces and omitted fields, for every way in which fields reach a ring. */
class SelectingIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void aFilterKeepsTheSameEventsOfEveryShapeAndCostsAnotherRecordingNothing() throws Exception {
        Path all = sandbox.directory().resolve("all");
        sandbox.java(Shapes.class)
                .env("RINGMARK_OUTPUT", all)
                .recorded("--filter", "qty > 100 && symbol == \"AB*\"")
                .run()
                .assertClean();
        Path alone = sandbox.directory().resolve("alone");
        sandbox.java(Shapes.class)
                .env("RINGMARK_OUTPUT", alone)
                .env("RINGMARK_FILTER", "qty > 100 && symbol == \"AB*\"")
                .run()
                .assertSilent();

        for (Trace trace : List.of(sandbox.read(), sandbox.read(alone))) {
            assertThat(trace.totals()).isEqualTo(Totals.lossless(Shapes.NAMES.size() * 3L));
            for (String name : Shapes.NAMES) {
                assertThat(trace.named(name)).extracting(Event::phase).containsExactly("instant", "begin", "end");
                assertThat(trace.named(name).get(1).fields()).containsEntry("qty", 101L).containsEntry("symbol", "ABC");
            }
        }
        assertThat(sandbox.count(all)).isEqualTo(Totals.lossless(Shapes.NAMES.size() * 3L * Shapes.CALLS));
    }

    @Test
    void aFilterSeesValuesAsTheyAreStoredAndTheContext() throws Exception {
        sandbox.java(Conditions.class, sandbox.output()).run().assertSilent();

        for (int i = 0; i < Conditions.FILTERS.size(); i++) {
            assertThat(sandbox.read(sandbox.output().resolve("filter-" + i)).column("n"))
                    .as(Conditions.FILTERS.get(i))
                    .containsExactly(1L);
        }
    }

    @Test
    void omittedFieldsReachNoRingAndNoFilter() throws Exception {
        Child service = sandbox.java(Shapes.class, "written")
                .recorded("--when-full", "overwrite", "--omit", "TOKEN,test:*=pin", "--filter", "!(token == 'hunter*')")
                .start();
        Child.Pause written = service.awaitPause("written");
        Path rings = FileTrees.files(sandbox.runDirectory()).stream()
                .filter(file -> file.endsWith("rings"))
                .findAny()
                .orElseThrow();
        String memory = Files.readString(rings, ISO_8859_1);
        written.resume();
        service.awaitExit().assertStatus(0);

        assertThat(memory.contains("ABC")).isTrue();
        assertThat(Stream.of("hunter2", "swordfish", "SECRET!!").filter(memory::contains)).isEmpty();
        Trace trace = sandbox.read();
        assertThat(trace.totals()).isEqualTo(Totals.lossless(Shapes.NAMES.size() * 3L * Shapes.CALLS));
        assertThat(trace.named("test:narrow").get(0).fields()).isEqualTo(Map.of("qty", 100L, "symbol", "ABC"));
        assertThat(trace.named("test:rich").get(0).fields())
                .isEqualTo(Map.of("qty", 100L, "symbol", "ABC", "user", Map.of("name", "ann")));
    }

    @Test
    void whatSamplingAndRateLimitsSkipIsCountedApart() throws Exception {
        Exit exit = sandbox.java(Thinned.class)
                .recorded("--sample", "test:sampled=1/10,test:request=50%", "--rate-limit", "test:limited=25/h", "--context", "trace-id")
                .run()
                .assertClean();

        Trace trace = sandbox.read();
        assertThat(trace.losses()).isEmpty();
        assertThat(trace.totals().accountedFor()).isEqualTo(Thinned.EVENTS);
        assertThat(exit.summary().skipped()).isEqualTo(trace.totals().skipped());
        assertThat(trace.named("test:limited")).hasSize(25);
        assertThat(trace.skips()).containsEntry("rate_limited", Thinned.EACH - 25L);
        // More than ten standard deviations either way.
        assertThat(trace.named("test:sampled")).hasSizeBetween(Thinned.EACH / 15, Thinned.EACH / 7);
        Map<String, Long> byRequest =
                trace.named("test:request").stream().collect(Collectors.groupingBy(Event::traceId, Collectors.counting()));
        assertThat(byRequest).hasSizeBetween(Thinned.REQUESTS / 4, Thinned.REQUESTS * 3 / 4);
        assertThat(byRequest.values()).as("each request's events").containsOnly(3L);
    }

    @Test
    void stackTracesStartAtTheCallerAndGoOnlyWhereAskedFor() throws Exception {
        sandbox.java(Shapes.class)
                .recorded("--stack", "*,!test:flat", "--context", "trace-id")
                .run()
                .assertClean();

        assertThat(sandbox.read().events()).isNotEmpty().allSatisfy(event -> {
            if (event.name().equals("test:flat") || event.phase().equals("end")) {
                assertThat(event.stack()).isNull();
            } else {
                assertThat(event.stack()).hasSize(2);
                assertThat(event.stack().get(0)).matches(".*SelectingIT\\$Shapes\\.emit\\(SelectingIT\\.java:\\d+\\)");
            }
        });
    }

    /** Emits an instant and a span of each shape, a few times. */
    static final class Shapes {
        static final List<String> NAMES = List.of("test:narrow", "test:converted", "test:wide", "test:flat", "test:rich");
        static final int CALLS = 4;

        /** Its bytes spell SECRET!! */
        static final long PIN = 0x2121544552434553L;

        record Flat(int qty, String symbol, String token, long pin, @NotRecorded String password) {}

        record User(String name, String token, @NotRecorded String password) {}

        record Rich(Integer qty, String symbol, User user, long pin) {}

        static final Marker NARROW = Marker.define("test:narrow", "qty %d symbol %s token %s pin %d");
        static final Marker CONVERTED = Marker.define("test:converted", "pin %d qty #n4d%d symbol %s");
        static final Marker WIDE = Marker.define("test:wide", "token %s a %d pin %d qty %hd symbol %s");
        static final Tracepoint<Flat> FLAT = Tracepoint.define("test:flat", Flat.class);
        static final Tracepoint<Rich> RICH = Tracepoint.define("test:rich", Rich.class);

        public static void main(String[] args) throws IOException {
            emit(100, "ABC");
            emit(101, "ABC");
            emit(101, "BAB");
            emit(-1, null);
            if (args.length > 0) {
                Program.pause(args[0]);
            }
        }

        static void emit(int qty, String symbol) {
            NARROW.mark(qty, symbol, "hunter2", PIN);
            NARROW.span(qty, symbol, "hunter2", PIN).close();
            Object builder = symbol == null ? null : new StringBuilder(symbol);
            CONVERTED.mark(PIN, qty, builder);
            CONVERTED.span(PIN, qty, builder).close();
            WIDE.mark("hunter2", 1, PIN, qty, symbol);
            WIDE.span("hunter2", 1, PIN, qty, symbol).close();
            Flat flat = new Flat(qty, symbol, "hunter2", PIN, "swordfish");
            FLAT.emit(flat);
            FLAT.span(flat).close();
            Rich rich = new Rich(qty, symbol, new User("ann", "hunter2", "swordfish"), PIN);
            RICH.emit(rich);
            RICH.span(rich).close();
        }
    }

    /** Has all filters on at once. Each should keep one event, whose {@code n} is 1. */
    static final class Conditions {
        static final List<String> FILTERS = List.of(
                "low == 255 && ratio == 0.1 && side == 'B'",
                "at.x < 0 && took >= 1s && unit == 'DAYS' && id == '00000000-*'",
                "at == null && $name == 'test:typed'",
                "$thread == 'other-*' && $tid > 1",
                "$trace_id == 'req-1' && $trace_id != null");

        record Point(int x) {}

        record Typed(int n, Point at, Duration took, TimeUnit unit, UUID id) {}

        static final Marker STORED = Marker.define("test:stored", "n %d low %hhu ratio #4f%f side %c");
        static final Tracepoint<Typed> TYPED = Tracepoint.define("test:typed", Typed.class);

        public static void main(String[] args) throws Exception {
            for (int i = 0; i < FILTERS.size(); i++) {
                Recording.builder(Path.of(args[0], "filter-" + i))
                        .bufferSize(1 << 20)
                        .filter(FILTERS.get(i))
                        .start();
            }
            STORED.mark(1, -1, 0.1, 'B');
            STORED.mark(2, 254, 0.1, 'B');
            TYPED.emit(new Typed(1, new Point(-1), Duration.ofSeconds(1), TimeUnit.DAYS, new UUID(0, 7)));
            TYPED.emit(new Typed(2, new Point(-1), Duration.ofMillis(999), TimeUnit.DAYS, new UUID(0, 7)));
            TYPED.emit(new Typed(1, null, null, null, null));
            Thread other = new Thread(() -> Counting.COUNT.mark(1), "other-1");
            other.start();
            other.join();
            for (int n = 1; n <= 2; n++) {
                try (var scope = RequestContext.open(TraceId.of("req-" + n))) {
                    Counting.COUNT.mark(n);
                }
            }
        }
    }

    static final class Thinned {
        static final int EACH = 20_000;
        static final int REQUESTS = 1000;
        static final int EVENTS = 2 * EACH + 3 * REQUESTS;

        static final Marker SAMPLED = Marker.define("test:sampled", "");
        static final Marker LIMITED = Marker.define("test:limited", "");
        static final Marker REQUEST = Marker.define("test:request", "");

        public static void main(String[] args) throws InterruptedException {
            Program.join(Program.startWriters(4, writer -> {
                for (int i = 0; i < EACH / 4; i++) {
                    SAMPLED.mark();
                    LIMITED.mark();
                }
            }));
            for (int request = 1; request <= REQUESTS; request++) {
                try (var scope = RequestContext.open(new TraceId(0, request))) {
                    REQUEST.span().run(REQUEST::mark);
                }
            }
        }
    }
}

package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.ringmark.Attribute;
import dev.ringmark.Marker;
import dev.ringmark.Span;
import dev.ringmark.Tracepoint;
import dev.ringmark.recording.Recording;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Program;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code mark} allocates nothing for any mix of up to four primitives and strings, and compiled code no record, box or span. */
class AllocationIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void noMixAllocatesOffOrOn() throws Exception {
        Path classes = MixSource.compileTo(sandbox.directory().resolve("mixes"));

        Exit exit = sandbox.java(Meter.class, classes, sandbox.output()).run().assertSilent();

        assertThat(exit.number("mixes")).isEqualTo(1 + 5 + 25 + 125 + 625);
        assertThat(exit.reported("off")).as("the mixes that allocate while off").isEqualTo("{}");
        assertThat(exit.reported("on")).as("the mixes that allocate while on").isEqualTo("{}");
        assertThat(sandbox.count()).isEqualTo(Totals.lossless(exit.number("calls")));
    }

    @Test
    void whatIsSwitchedOnWhileHotAllocatesNothingOnceCompiled() throws Exception {
        Exit exit = sandbox.java(Records.class, sandbox.output())
                // With -Xbatch the order of compilations does not depend on how busy the machine is.
                .jvm(
                        "-XX:+UseG1GC",
                        "-Xbatch",
                        "-XX:CompileCommand=quiet",
                        "-XX:CompileCommand=dontinline,*Records::work")
                .run()
                .assertSilent();

        assertThat(exit.reported("allocating")).isEmpty();
    }

    static final class Records {
        private static final int CALLS = 2000;

        /** Far more than the compiler needs. */
        private static final long PATIENCE_NS = TimeUnit.SECONDS.toNanos(10);

        record Numbers(long id, int qty) {}

        record Texts(int qty, String symbol, TimeUnit unit) {}

        static final Tracepoint<Numbers> NUMBERS = Tracepoint.define("test:numbers", Numbers.class);
        static final Tracepoint<Texts> TEXTS = Tracepoint.define("test:texts", Texts.class);

        record Rich(
                long id, Numbers nested, UUID account, String symbol, double price, boolean urgent, TimeUnit unit) {}

        static final Tracepoint<Rich> RICH = Tracepoint.define("test:rich", Rich.class);
        static final Marker EIGHT = Marker.define("test:eight", "a %d b %s c %d d %s e %d f %d g %s h %d");
        static final Marker REQUEST = Marker.define("test:request", "path %s", Attribute.result("status %d route %s"));
        static final Marker SLOW =
                Marker.define("test:slow", "path %s n %d", Attribute.threshold(Duration.ofSeconds(1)));

        /** Varied, since the compiler has an easier time with a constant. */
        static final String[] SYMBOLS = {"ACME", "BOLT"};

        public static void main(String[] args) throws IOException {
            Map<String, IntConsumer> shapes = new LinkedHashMap<>();
            shapes.put("numbers", i -> NUMBERS.emit(new Numbers(i, i)));
            shapes.put("texts", i -> TEXTS.emit(new Texts(i, SYMBOLS[i & 1], TimeUnit.DAYS)));
            shapes.put(
                    "rich",
                    i -> RICH.emit(
                            new Rich(i, new Numbers(i, i), new UUID(i, i), SYMBOLS[i & 1], i, true, TimeUnit.DAYS)));
            shapes.put("eight", i -> EIGHT.mark(i, "b", 1000L + i, SYMBOLS[i & 1], -i, 7L * i, "g", i + 500));
            shapes.put(
                    "spanOfEight",
                    i -> EIGHT.span(i, "b", 1000L + i, SYMBOLS[i & 1], -i, 7L * i, "g", i + 500)
                            .close());
            shapes.put("aroundCall", i -> {
                try (Span span = REQUEST.span(SYMBOLS[i & 1])) {
                    work(span == null);
                }
            });
            shapes.put("result", i -> {
                try (Span span = REQUEST.span(SYMBOLS[i & 1])) {
                    span.end(i, "/book");
                }
            });
            // All spans share the profile of close, and here few of them have a threshold.
            shapes.put("underThreshold", i -> {
                for (int others = 0; others < 8; others++) {
                    REQUEST.span(SYMBOLS[i & 1]).close();
                }
                SLOW.span(SYMBOLS[i & 1], i).close();
            });
            String off = allocating(shapes);
            Recording recording = Recording.builder(Path.of(args[0]))
                    .overwrite()
                    .bufferSize(1 << 20)
                    .start();
            try (recording) {
                Program.report("allocating", off + allocating(shapes));
            }
        }

        /** The test keeps it from being inlined, so that the handler of the caller's {@code try} block is compiled. */
        private static void work(boolean fails) {
            if (fails) {
                throw new IllegalStateException();
            }
        }

        private static String allocating(Map<String, IntConsumer> shapes) {
            ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            StringBuilder names = new StringBuilder();
            shapes.forEach((name, shape) -> {
                long bytes = Long.MAX_VALUE;
                long startNs = System.nanoTime();
                while (bytes >= CALLS && System.nanoTime() - startNs < PATIENCE_NS) {
                    long before = threads.getCurrentThreadAllocatedBytes();
                    for (int i = 0; i < CALLS; i++) {
                        shape.accept(i);
                    }
                    bytes = threads.getCurrentThreadAllocatedBytes() - before;
                }
                names.append(bytes < CALLS ? "" : name + " ");
            });
            return names.toString();
        }
    }

    static final class Meter {
        private static final int CALLS_A_ROUND = 50;

        /** By then each call site is linked, and each mix is hot enough to be compiled. */
        private static final int WARM_UP_ROUNDS = 5;

        /** One-off work of the JVM spoils a round now and then; an allocation in every call spoils them all. */
        private static final int MAX_ROUNDS = 5;

        private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

        private static long calls;

        public static void main(String[] args) throws Exception {
            List<IntConsumer> mixes = MixSource.load(Path.of(args[0]));
            Program.report("mixes", mixes.size());
            Program.report("off", allocating(mixes));
            calls = 0;
            Recording recording = Recording.start(Path.of(args[1]));
            try (recording) {
                Program.report("on", allocating(mixes));
            }
            Program.report("calls", calls);
        }

        /** The bytes that a call takes, for each mix that had no round without allocating. */
        private static Map<String, Double> allocating(List<IntConsumer> mixes) {
            for (int round = 0; round < WARM_UP_ROUNDS; round++) {
                mixes.forEach(Meter::bytesOfRound);
            }
            Map<String, Double> allocating = new TreeMap<>();
            for (IntConsumer mix : mixes) {
                long bytes = bytesOfRound(mix);
                for (int round = 1; round < MAX_ROUNDS && bytes > 0; round++) {
                    bytes = bytesOfRound(mix);
                }
                if (bytes > 0) {
                    allocating.put(mix.toString(), (double) bytes / CALLS_A_ROUND);
                }
            }
            return allocating;
        }

        private static long bytesOfRound(IntConsumer mix) {
            long before = THREADS.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < CALLS_A_ROUND; i++) {
                // Beyond the small integers whose boxes are cached.
                mix.accept(1000 + i);
            }
            calls += CALLS_A_ROUND;
            return THREADS.getCurrentThreadAllocatedBytes() - before;
        }
    }
}

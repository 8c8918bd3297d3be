package dev.ringmark.system;

import static dev.ringmark.Attribute.threshold;

import dev.ringmark.Marker;
import dev.ringmark.Span;
import dev.ringmark.Tracepoint;
import dev.ringmark.recording.Recording;
import dev.ringmark.system.support.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** The programs that {@link SpansIT} records. */
final class SpanPrograms {
    record Flat(long n) {}

    @SuppressWarnings("ArrayRecordComponent")
    record Rich(String text, long[] longs) {}

    static final Marker WORK = Marker.define("work", "n %d");

    private SpanPrograms() {}

    static final class Shapes {
        public static void main(String[] args) throws Exception {
            Marker.define("fields", "").span().close();
            Marker.define("fields:1", "a %d").span(1).close();
            Marker.define("fields:2", "a %d b %s").span(1, "two").close();
            Marker.define("fields:3", "a %d b %s c %f").span(1, "two", 3.5).close();
            Marker.define("fields:4", "a %d b %s c %f d %b")
                    .span(1, "two", 3.5, true)
                    .close();
            Marker.define("fields:5", "a %d b %s c %f d %b span_begin %d")
                    .span(1, "two", 3.5, true, 5)
                    .close();
            Marker.define("fields:6", "a %d b %s c %f d %b e %d f %s")
                    .span(1, "two", 3.5, true, 5, "six")
                    .close();
            Tracepoint.define("flat", Flat.class).span(new Flat(7)).close();
            Tracepoint.define("rich", Rich.class)
                    .span(new Rich(null, new long[] {8}))
                    .close();

            Marker nested = Marker.define("nested", "n %d");
            nested.span(1).run(() -> nested.span(2).close());

            Span handedOver = Marker.define("handed", "").span();
            Program.join(Program.startWriters(1, writer -> handedOver.close()));
            handedOver.fail("too late");
            handedOver.close();

            try (Span span = WORK.span(1)) {
                span.fail("first\n\"reason\"");
                span.fail("second");
            }
            try {
                WORK.span(2).run(() -> {
                    throw new IOException("disk");
                });
            } catch (IOException e) {
                Program.report("thrown", e.getMessage());
            }
            Program.report("result", WORK.span(3).call(() -> "done"));
            try (Span span = WORK.span(4)) {
                span.fail("");
            }
        }
    }

    static final class Killed {
        public static void main(String[] args) throws IOException {
            Span outer = Marker.define("request", "path %s").span("/cart");
            WORK.span(1).close();
            WORK.span(2).run(() -> Program.pause("busy"));
            outer.close();
        }
    }

    /** The slow spans are longer than 20 ms for sure, and none reaches an hour. */
    static final class Thresholds {
        static final Marker OWN = Marker.define("own", "n %d", threshold(Duration.ofMillis(20)));
        static final Tracepoint<Rich> RICH = Tracepoint.define("rich", Rich.class, threshold(Duration.ofMillis(20)));
        static final Marker RARE = Marker.define("rare", "n %d", threshold(Duration.ofHours(1)));

        public static void main(String[] args) throws Exception {
            Recording built = Recording.builder(Path.of("built"))
                    .threshold("*", Duration.ofHours(1))
                    .threshold("work", Duration.ofMillis(20))
                    .start();
            try (Span own = OWN.span(1)) {
                own.fail("slow");
                RICH.span(new Rich("r", new long[] {2})).run(() -> WORK.span(3).run(() -> Thread.sleep(25)));
            }
            RARE.span(4).close();
            RARE.mark(5);
            built.stop();
        }
    }

    static final class Misfits {
        public static void main(String[] args) {
            Tracepoint<Flat> flat = Tracepoint.define("flat", Flat.class);
            Marker whole = Marker.define("whole", "n %d", threshold(Duration.ofHours(1)));
            for (int i = 0; i < 10; i++) {
                WORK.span("text").close();
                WORK.span(1, 2).close();
                flat.span(null).close();
                whole.span("text").close();
                WORK.span(i).close();
            }
        }
    }

    static final class Flood {
        static final int WRITERS = 3;
        static final int SPANS_EACH = 20_000;

        public static void main(String[] args) throws Exception {
            Tracepoint<Rich> rich = Tracepoint.define("rich", Rich.class);
            Program.pause("ready");
            Program.join(Program.startWriters(WRITERS, writer -> {
                for (int i = 0; i < SPANS_EACH; i++) {
                    (i % 2 == 0 ? WORK.span(i) : rich.span(new Rich("text", new long[] {i}))).close();
                }
            }));
            Program.report("flooded", true);
        }
    }

    static final class LateFirstSpan {
        static final int TYPES = 50;

        private static volatile boolean done;

        public static void main(String[] args) throws Exception {
            List<Marker> markers = IntStream.range(0, TYPES)
                    .mapToObj(i -> Marker.define("late:" + i, "n %d"))
                    .toList();
            AtomicLong instants = new AtomicLong();
            List<Thread> writers = Program.startWriters(2, writer -> {
                while (!done) {
                    markers.get((int) (instants.getAndIncrement() % TYPES)).mark(0);
                    LockSupport.parkNanos(500_000);
                }
            });
            Program.pause("running");
            for (Marker marker : markers) {
                marker.span(1).close();
            }
            Program.pause("spanned");
            done = true;
            Program.join(writers);
            Program.report("instants", instants);
        }
    }

    static final class Spread {
        static final int SPANS = 3000;

        public static void main(String[] args) {
            for (int i = 0; i < SPANS; i++) {
                try (Span span = WORK.span(i)) {
                    if (i % 50 == 0) {
                        LockSupport.parkNanos(1000L * i);
                        span.fail("parked");
                    }
                }
            }
        }
    }
}

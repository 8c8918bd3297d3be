package dev.ringmark.bench;

import dev.ringmark.RequestContext;
import dev.ringmark.TraceId;
import dev.ringmark.cpu.CounterClock;
import dev.ringmark.recording.Recording;
import dev.ringmark.recording.RecordingSummary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** The subjects that need no library but Ringmark. */
final class Subjects {
    private Subjects() {}

    enum Shape {
        MARKER,
        TRACEPOINT,
        TEXT,
        SIX_LONGS,
        SPAN,
        RECORD
    }

    private interface Call {
        void with(long id, int qty);
    }

    static Subject nanoTime() {
        return new Subject() {
            @Override
            public long call(long id, int qty) {
                return System.nanoTime();
            }

            @Override
            public long finish(long calls) {
                return calls;
            }
        };
    }

    /** What every event must do, whatever the writer: read the ordered counter, and take and release a ring. */
    static Subject floor() {
        CounterClock clock = ClockFigures.startClock(true);
        AtomicInteger state = new AtomicInteger();
        return new Subject() {
            @Override
            public long call(long id, int qty) {
                long reading = clock.read();
                if (state.compareAndSet(0, 1)) {
                    state.setRelease(0);
                }
                return reading;
            }

            @Override
            public long finish(long calls) {
                return calls;
            }
        };
    }

    /** Keeps a core's integer units busy and touches no memory, so only a shared physical core can slow it. */
    static Subject arithmetic() {
        return new Subject() {
            @Override
            public long call(long id, int qty) {
                long a = id;
                long b = qty;
                long c = ~id;
                long d = -id;
                for (int i = 0; i < 32; i++) {
                    a += a >>> 3;
                    b += b >>> 5;
                    c ^= c << 7;
                    d ^= d << 9;
                }
                return a + b + c + d;
            }

            @Override
            public long finish(long calls) {
                return calls;
            }
        };
    }

    /**
     * Fails unless the trace says that it was stamped as expected, since a fallback would be measured in silence.
     *
     * @param options names and values in turn
     */
    static Subject ringmark(Path output, Shape shape, String path, String clock, String... options) throws IOException {
        Recording.Builder builder = Recording.builder(output);
        for (int i = 0; i < options.length; i += 2) {
            builder.option(options[i], options[i + 1]);
        }
        Call call = switch (shape) {
            case MARKER -> (id, qty) -> ReferenceEvent.Ringmark.ORDER.mark(id, qty);
            case TRACEPOINT -> (id, qty) -> ReferenceEvent.Ringmark.FILLED.emit(new ReferenceEvent.Filled(id, qty));
            case SIX_LONGS -> ServiceEvents.Ringmark::six;
            case SPAN -> (id, qty) -> ServiceEvents.Ringmark.request(id);
            case RECORD -> ServiceEvents.Ringmark::trade;
            case TEXT -> (id, qty) -> ReferenceEvent.Ringmark.TEXT.mark(id, ReferenceEvent.text(id));
        };
        Recording recording = builder.start();
        if (!ReferenceEvent.Ringmark.ORDER.enabled()) {
            throw new IllegalStateException("nothing records this process");
        }
        // For as long as the process lives.
        var unused = RequestContext.open(TraceId.random());
        boolean overwrites = List.of(options).contains("overwrite");
        return new Subject() {
            @Override
            public long call(long id, int qty) {
                call.with(id, qty);
                return 0;
            }

            @Override
            public long finish(long calls) throws IOException {
                RecordingSummary summary = recording.stop();
                requireStamping(output, path, clock);
                return (summary.events() + (overwrites ? summary.lost() : 0)) / (shape == Shape.SPAN ? 2 : 1);
            }
        };
    }

    static Subject jfr(Path output, Shape shape) throws IOException {
        Path file = output.resolve("events.jfr");
        jdk.jfr.Recording recording = ReferenceEvent.Jfr.record(file);
        Call call = switch (shape) {
            case MARKER, TRACEPOINT -> ReferenceEvent.Jfr::emit;
            case TEXT -> (id, qty) -> ReferenceEvent.JfrText.emit(id, ReferenceEvent.text(id));
            case SIX_LONGS -> ServiceEvents.JfrSix::emit;
            case SPAN -> (id, qty) -> ServiceEvents.JfrRequest.emit(id);
            case RECORD -> ServiceEvents.JfrTrade::emit;
        };
        return new Subject() {
            @Override
            public long call(long id, int qty) {
                call.with(id, qty);
                return 0;
            }

            @Override
            public long finish(long calls) throws IOException {
                recording.stop();
                return ReferenceEvent.Jfr.count(file);
            }
        };
    }

    static void requireStamping(Path output, String path, String clock) throws IOException {
        try (Stream<Path> files = Files.walk(output)) {
            String metadata = Files.readString(
                    files.filter(file -> file.endsWith("metadata")).findAny().orElseThrow());
            List<String> stated = metadata.lines()
                    .map(String::strip)
                    .filter(line -> line.startsWith("ringmark_path") || line.startsWith("ringmark_clock"))
                    .toList();
            if (!stated.containsAll(
                    List.of("ringmark_path = \"" + path + "\";", "ringmark_clock = \"" + clock + "\";"))) {
                throw new IllegalStateException("wanted the " + path + " path and " + clock + " clock, but " + stated);
            }
        }
    }
}

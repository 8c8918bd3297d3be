package dev.ringmark.bench;

import com.sun.management.ThreadMXBean;
import dev.ringmark.Attribute;
import dev.ringmark.Marker;
import dev.ringmark.Span;
import dev.ringmark.Tracepoint;
import dev.ringmark.recording.Recording;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;

/** Counts the bytes that the calling thread allocates in events of several shapes. */
final class Allocation {
    private static final int CALLS = 50_000;
    private static final int WARM_UP_RUNS = 20;
    private static final long PAUSE_MS = 30;

    private static final Marker NONE = Marker.define("bench:none", "");
    private static final Marker MIXED = Marker.define("bench:mixed", "id %d price %f ok %b symbol %s");
    private static final Marker TEXTS = Marker.define("bench:texts", "a %s b %s c %s d %s");
    private static final Marker CONVERTED = Marker.define("bench:converted", "side %c ratio #4f%f ip #n4u%x id %s");
    private static final Marker WIDE = Marker.define("bench:wide", "a %d b %d c %d d %d e %d f %d");
    private static final Marker EIGHT = Marker.define("bench:eight", "a %d b %s c %ld d %s e %d f %ld g %s h %ld");
    private static final Marker REQUEST =
            Marker.define("bench:ended", "method %s id %ld", Attribute.result("status %d route %s"));

    private static final Tracepoint<Trade> TRADE = Tracepoint.define("bench:small", Trade.class);
    private static final Tracepoint<Rich> RICH = Tracepoint.define("bench:rich", Rich.class);
    private static final UUID ID = new UUID(1, 2);
    private static final byte[] BYTES = new byte[8];

    private static final ReferenceEvent.Filled LAST = new ReferenceEvent.Filled(1, 2);

    /** Varied, since the compiler has an easier time with a constant. */
    private static final String[] SYMBOLS = {"ACME", "BOLT"};

    private record Trade(long id, double price, TimeUnit unit, String symbol) {}

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Rich(
            long id, int qty, boolean ok, String symbol, UUID account, byte[] key, ReferenceEvent.Filled last) {}

    /** Each passes values that no cache of boxes holds. */
    enum Shape {
        NO_FIELDS(i -> NONE.mark()),
        REFERENCE(i -> ReferenceEvent.Ringmark.ORDER.mark(1000L + i, 1000 + i)),
        LONG_DOUBLE_BOOLEAN_STRING(i -> MIXED.mark(1000L + i, i * 0.5, i % 2 == 0, "ACME")),
        FOUR_STRINGS(i -> TEXTS.mark("GET", "größe", "", i % 2 == 0 ? null : "x")),
        CONVERTED_PRIMITIVES(i -> CONVERTED.mark('B', i * 0.5f, 1000 + i, 1000L + i)),
        SIX_INTEGERS(i -> WIDE.mark(1000 + i, 1001 + i, 1002 + i, 1003 + i, 1004 + i, 1005 + i)),
        EIGHT_INTEGERS_AND_STRINGS(
                i -> EIGHT.mark(1000 + i, "GET", 1001L + i, SYMBOLS[i & 1], 1002 + i, 1003L + i, "x", 1004L + i)),
        SPAN(ServiceEvents.Ringmark::request),
        SPAN_OF_EIGHT(i -> EIGHT.span(1000 + i, "GET", 1001L + i, SYMBOLS[i & 1], 1002 + i, 1003L + i, "x", 1004L + i)
                .close()),
        SPAN_WITH_RESULT(i -> {
            try (Span span = REQUEST.span("GET", 1000L + i)) {
                span.end(1000 + i, SYMBOLS[i & 1]);
            }
        }),
        SPAN_OF_TRACEPOINT(i ->
                TRADE.span(new Trade(i, i * 0.5, TimeUnit.DAYS, SYMBOLS[i & 1])).close()),
        TRACEPOINT_REFERENCE(i -> ReferenceEvent.Ringmark.FILLED.emit(new ReferenceEvent.Filled(i, i))),
        TRACEPOINT_WITH_TEXT(i -> TRADE.emit(new Trade(i, i * 0.5, TimeUnit.DAYS, SYMBOLS[i & 1]))),
        TRACEPOINT_OF_SEVEN(i -> RICH.emit(new Rich(i, i, true, SYMBOLS[i & 1], ID, BYTES, LAST))),
        TRACEPOINT_WITH_NEW_NESTED(
                i -> RICH.emit(new Rich(i, i, true, "ACME", ID, BYTES, new ReferenceEvent.Filled(i, i))));

        @SuppressWarnings("ImmutableEnumChecker") // The lambdas hold no state.
        private final IntConsumer call;

        Shape(IntConsumer call) {
            this.call = call;
        }
    }

    private Allocation() {}

    static double bytesPerCallOff(Shape shape) throws InterruptedException {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long allocated = 0;
        for (int run = 0; run <= WARM_UP_RUNS; run++) {
            Thread.sleep(PAUSE_MS);
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < CALLS; i++) {
                shape.call.accept(i);
            }
            allocated = threads.getCurrentThreadAllocatedBytes() - before;
        }
        return (double) allocated / CALLS;
    }

    static double bytesPerCallOn(Shape shape) throws IOException, InterruptedException {
        try (Scratch scratch = Scratch.create();
                Recording recording = Recording.start(scratch.path())) {
            double bytes = bytesPerCallOff(shape);
            if (recording.stop().events()
                    != (WARM_UP_RUNS + 1L) * CALLS * (shape.name().startsWith("SPAN") ? 2 : 1)) {
                throw new IllegalStateException("the run does not count: " + recording.stop());
            }
            return bytes;
        }
    }
}

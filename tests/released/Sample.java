import dev.ringmark.Attribute;
import dev.ringmark.Level;
import dev.ringmark.Marker;
import dev.ringmark.RequestContext;
import dev.ringmark.Span;
import dev.ringmark.TraceId;
import dev.ringmark.Tracepoint;
import dev.ringmark.recording.Recording;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;

/** Writes one of everything that a trace can hold. With a directory it records itself; without, it dies at the end. */
public class Sample {
    enum Side { BUY, SELL }

    record Part(short count, String name) {}

    record All(boolean flag, byte tiny, char letter, int count, long id, float ratio, double price, String text, Side side,
            UUID uuid, Instant at, Duration took, byte[] raw, long[] numbers, Part part) {}

    static final Marker ORDER = Marker.define("shop:order", "id %d mask %x total %.2f symbol %s", Level.WARN);
    static final Marker TICK = Marker.define("shop:tick", "n %d");
    static final Marker QUERY = Marker.define("db:query", "size %d", Attribute.description("A query"), Attribute.unit("size", "bytes"));
    static final Marker SLOW = Marker.define("db:slow", "table %s", Attribute.threshold(Duration.ofNanos(1)));
    static final Tracepoint<All> ALL = Tracepoint.define("shop:all", All.class);

    public static void main(String[] args) throws Exception {
        if (args.length == 0) {
            emit();
            Runtime.getRuntime().halt(0);
        }
        try (Recording chunks = Recording.builder(Path.of(args[0])).traceIds(true).option("stack", "db:slow")
                        .option("sample", "shop:tick=1/4").start();
                Recording snapshot = Recording.builder(Path.of(args[0])).events("shop:order").overwrite().start()) {
            emit();
            chunks.rotate();
            emit();
        }
    }

    static void emit() {
        try (var scope = RequestContext.open(new TraceId(1, -2))) {
            ORDER.mark(Long.MIN_VALUE, 255, 19.9, "größe \"😀\"");
            ORDER.mark("no number", 1, 1.0, "so it is lost");
            try (Span span = QUERY.span(512)) {
                SLOW.span("orders").close();
                span.fail("no such row");
            }
        }
        ALL.emit(new All(true, (byte) -1, 'ß', 7, 1L << 60, 0.5f, Double.NaN, null, Side.SELL, new UUID(-1, 1),
                Instant.ofEpochSecond(-1, 5), Duration.ofMillis(1500), new byte[] {0, -1}, new long[] {1, 2}, new Part((short) 3, "x")));
        for (int n = 0; n < 20; n++) {
            TICK.mark(n);
        }
        QUERY.span(0);
    }
}

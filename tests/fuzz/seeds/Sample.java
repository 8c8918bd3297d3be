import dev.ringmark.Marker;
import dev.ringmark.Span;
import dev.ringmark.Tracepoint;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;

/** Writes an event of every kind, and a loss, for the packet fuzzer to start from. */
public class Sample {
    public record Inner(Integer boxed, String text) {}

    public record Values(Duration v, UUID id, Instant at, byte[] bytes, long[] items, Inner inner, boolean flag) {}

    public static void main(String[] args) {
        Marker marker = Marker.define("marker", "v %08x price %.2f name %-5s letter %c");
        Tracepoint<Values> values = Tracepoint.define("values", Values.class);
        try (Span span = marker.span(1, 2.5, "text", 'x')) {
            marker.mark(2, -0.1, "more", 'y');
            marker.mark("too few");
            Inner inner = new Inner(3, null);
            values.emit(new Values(Duration.ZERO, new UUID(1, 2), Instant.EPOCH, new byte[2], new long[1], inner, true));
        }
    }
}

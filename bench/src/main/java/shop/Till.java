package shop;

import dev.ringmark.Marker;
import dev.ringmark.Span;

/** One small method, as it is and with the spans that someone would write into it. */
public final class Till {
    private static final Marker RING = Marker.define("till:ring", "");
    private static final Marker RING_VALUES = Marker.define("till:ring_values", "id %ld qty %d");

    private Till() {}

    public static long ring(long id, int qty) {
        return priceOf(id) * qty;
    }

    public static long ringInSpan(long id, int qty) {
        Span span = RING.span();
        try (span) {
            return priceOf(id) * qty;
        }
    }

    public static long ringInSpanWithValues(long id, int qty) {
        Span span = RING_VALUES.span(id, qty);
        try (span) {
            return priceOf(id) * qty;
        }
    }

    private static long priceOf(long id) {
        long mixed = id * 0x9E3779B97F4A7C15L;
        return (mixed ^ (mixed >>> 29)) % 997;
    }
}

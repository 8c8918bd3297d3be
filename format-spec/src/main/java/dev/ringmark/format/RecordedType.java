package dev.ringmark.format;

import java.util.List;

/**
 * An event type as one recording stores it.
 *
 * @param withTraceId whether each event carries the id of its request, as two 64-bit halves before its fields
 * @param withStack whether each event but a span's end then carries a stack trace, as text and a NUL
 * @param thresholdNs the least duration of a span that is written, or {@link #NO_THRESHOLD}
 */
public record RecordedType(EventType type, boolean withTraceId, boolean withStack, long thresholdNs) {
    public static final long NO_THRESHOLD = -1;
    public static final int TRACE_ID_BYTES = 2 * Long.BYTES;

    public static RecordedType plain(EventType type) {
        return new RecordedType(type, false, false, NO_THRESHOLD);
    }

    public boolean hasThreshold() {
        return thresholdNs >= 0;
    }

    public List<SpanPart> spanParts() {
        return hasThreshold() ? List.of(SpanPart.WHOLE) : List.of(SpanPart.BEGIN, SpanPart.END);
    }
}

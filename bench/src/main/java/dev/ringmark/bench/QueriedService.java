package dev.ringmark.bench;

import dev.ringmark.Marker;
import dev.ringmark.Span;

/** Writes the trace that {@code bench/tables} reads: spans with a short text, each around eight reference events. */
public final class QueriedService {
    private static final int EVENTS_IN_SPAN = 8;
    private static final Marker REFERENCE = Marker.define("bench:ref", "id %ld qty #4d%d");
    private static final Marker QUERY = Marker.define("db:query", "source %s");

    private QueriedService() {}

    /** Takes the number of events. */
    public static void main(String[] args) {
        long spans = Long.parseLong(args[0]) / (EVENTS_IN_SPAN + 2);
        for (long i = 0; i < spans; i++) {
            Span span = QUERY.span(i % 3 == 0 ? "orders" : "customer_addresses");
            try (span) {
                for (int k = 0; k < EVENTS_IN_SPAN; k++) {
                    REFERENCE.mark(EVENTS_IN_SPAN * i + k, (31 * i + k) % 1000);
                }
            }
        }
    }
}

package dev.ringmark;

import dev.ringmark.spi.RecorderSpan;
import org.jspecify.annotations.Nullable;

/** Passes the calls of {@code end} to the recorder's span. Any other span is just closed. */
final class SpanEnds {
    private SpanEnds() {}

    static void end(
            Span span,
            int kinds,
            long a,
            long b,
            long c,
            long d,
            @Nullable Object objectA,
            @Nullable Object objectB,
            @Nullable Object objectC,
            @Nullable Object objectD) {
        if (span instanceof RecorderSpan active) {
            active.finish(kinds, a, b, c, d, objectA, objectB, objectC, objectD);
        } else {
            span.close();
        }
    }
}

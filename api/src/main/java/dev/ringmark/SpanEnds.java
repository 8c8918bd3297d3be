package dev.ringmark;

import dev.ringmark.spi.ActiveSpan;
import dev.ringmark.spi.ArgumentKinds;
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
        if (span instanceof ActiveSpan active) {
            active.finish(kinds, a, b, c, d, objectA, objectB, objectC, objectD, null, null, null, null);
        } else {
            span.close();
        }
    }

    static void endBoxed(
            Span span,
            int count,
            @Nullable Object a,
            @Nullable Object b,
            @Nullable Object c,
            @Nullable Object d,
            @Nullable Object e,
            @Nullable Object f,
            @Nullable Object g,
            @Nullable Object h) {
        if (span instanceof ActiveSpan active) {
            active.finish(ArgumentKinds.objects(count), 0, 0, 0, 0, a, b, c, d, e, f, g, h);
        } else {
            span.close();
        }
    }
}

package dev.ringmark.spi;

import dev.ringmark.TraceId;
import org.jspecify.annotations.Nullable;

/** The generated code that ends a {@link RecorderSpan}. It takes the span's fields, so the span does not escape. */
public interface SpanEnding {
    /** Takes the failure as a {@code Throwable}, a {@code String} or null. Only for a span that uses no spare field. */
    void close(@Nullable Object failure, long id, long start, @Nullable TraceId traceId);

    /** Also takes the spare fields, and the values of the result as {@link EventWriter#write} takes arguments. */
    void finish(
            @Nullable Object failure,
            long id,
            long start,
            @Nullable TraceId traceId,
            long a,
            long b,
            long c,
            long d,
            @Nullable Object objectA,
            @Nullable Object objectB,
            @Nullable Object objectC,
            @Nullable Object objectD,
            int kinds,
            long resultA,
            long resultB,
            long resultC,
            long resultD,
            @Nullable Object resultObjectA,
            @Nullable Object resultObjectB,
            @Nullable Object resultObjectC,
            @Nullable Object resultObjectD);
}

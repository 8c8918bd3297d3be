package dev.ringmark.recorder.writer;

import dev.ringmark.TraceId;
import org.jspecify.annotations.Nullable;

/**
 * The probes of one definition. A payload or a result is a tracepoint's record, or an array of a marker's basic values.
 * No method throws, unless the stack is too full to enter it.
 */
public interface ProbeCalls {
    void instant(Object payload);

    void begin(Object payload, long spanId, TraceId traceId);

    /** {@code result} is null for a span that ends without one. */
    void end(
            Object payload,
            @Nullable Object result,
            long spanId,
            TraceId traceId,
            long durationNs,
            @Nullable String failure);
}

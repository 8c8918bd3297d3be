package dev.ringmark.recorder;

import dev.ringmark.Span;
import dev.ringmark.TraceId;
import dev.ringmark.recorder.values.SlotValues;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** A span that something wants. */
final class OpenSpan implements Span {
    private static final VarHandle ENDED = endedHandle();

    /** Random, so that threads share no counter and the spans of different processes differ too. */
    final long id = ThreadLocalRandom.current().nextLong();

    final TraceId traceId;

    /** A record or {@link SlotValues}; null where the fields are not needed after the beginning. */
    final @Nullable Object payload;

    /** Set before the service has the span, like the next. */
    long startNs;

    /** What each {@link SpanWriter} decided. */
    int verdicts;

    private final SpanSink sink;
    private volatile @Nullable String failure;

    @SuppressWarnings("UnusedVariable") // Through ENDED.
    private volatile int ended;

    OpenSpan(SpanSink sink, TraceId traceId, @Nullable Object payload) {
        this.sink = sink;
        this.traceId = traceId;
        this.payload = payload;
    }

    /** Never negative, though an event's time may be a few nanoseconds ahead of the clock. */
    long durationUntil(long endNs) {
        return Math.max(0, endNs - startNs);
    }

    @Override
    public void fail(@Nullable Throwable cause) {
        if (cause != null && failure == null) {
            fail(Reports.describe(cause));
        }
    }

    @Override
    public void fail(@Nullable String reason) {
        if (failure == null) {
            failure = reason;
        }
    }

    @Override
    public void close() {
        // A time-out and a completion may race to end it.
        if (ENDED.compareAndSet(this, 0, 1)) {
            sink.end(this, failure);
        }
    }

    private static VarHandle endedHandle() {
        try {
            return MethodHandles.lookup().findVarHandle(OpenSpan.class, "ended", int.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}

package dev.ringmark.probe;

import dev.ringmark.TraceId;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A span as one thing, as it stood when {@link Capture#spans} was called. */
public final class CapturedSpan {
    /** What has come of a span. */
    public enum Outcome {
        SUCCEEDED,
        FAILED,
        /** It had not ended when the capture was read or closed. */
        OPEN
    }

    private final Event begin;
    private final @Nullable Event end;

    CapturedSpan(Event begin, @Nullable Event end) {
        this.begin = begin;
        this.end = end;
    }

    public String name() {
        return begin.name();
    }

    public Outcome outcome() {
        if (end == null) {
            return Outcome.OPEN;
        }
        return end.failure() == null ? Outcome.SUCCEEDED : Outcome.FAILED;
    }

    /**
     * How long it took.
     *
     * @throws IllegalStateException if it is open
     */
    public Duration duration() {
        return ended().duration();
    }

    /**
     * Why it failed, or null if it succeeded.
     *
     * @throws IllegalStateException if it is open, so that no test takes that for success
     */
    public @Nullable String failure() {
        return ended().failure();
    }

    /**
     * The value of one of its fields, or of its result's, which is null while it is open.
     *
     * @throws IllegalArgumentException if there is no such field
     */
    public @Nullable Object get(String field) {
        return latest().get(field);
    }

    /** All values by name, in order, with those of the result last. */
    public Map<String, @Nullable Object> values() {
        return latest().values();
    }

    /** The record that began a tracepoint's span; null for a marker's. */
    public @Nullable Record record() {
        return begin.record();
    }

    /** The thread that began it. */
    public Thread thread() {
        return begin.thread();
    }

    public TraceId traceId() {
        return begin.traceId();
    }

    @Override
    public String toString() {
        String text = name() + " " + values() + " " + outcome();
        return end == null
                ? text
                : text + " after " + end.duration() + (end.failure() == null ? "" : ": " + end.failure());
    }

    private Event latest() {
        return end == null ? begin : end;
    }

    private Event ended() {
        if (end == null) {
            throw new IllegalStateException("the span " + name() + " " + values() + " has not ended");
        }
        return end;
    }
}

package dev.ringmark.probe;

import dev.ringmark.TraceId;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One event, as a {@link Probe} sees it. It may be kept; if it has an array that the service may change, call
 * {@link #values} first, which copies it. Only Ringmark implements this.
 */
public interface Event {
    /** Which moment an event stands for. */
    enum Phase {
        /** From {@code mark} or {@code emit}. */
        INSTANT,
        /** A span began. */
        BEGIN,
        /** A span ended, however short it was. It has the same values as its beginning. */
        END
    }

    EventInfo info();

    /** Short for {@code info().name()}. */
    default String name() {
        return info().name();
    }

    Phase phase();

    /** The value of the field at that index in {@link EventInfo#fields}. */
    @Nullable
    Object get(int index);

    /**
     * The value of the field with that name.
     *
     * @throws IllegalArgumentException if there is no such field
     */
    @Nullable
    Object get(String field);

    /** All values by name, in order. */
    Map<String, @Nullable Object> values();

    /** A tracepoint's record, with its live objects; null for a marker. */
    @Nullable
    Record record();

    Thread thread();

    /** The request that it belongs to. The end of a span belongs to that of its beginning. */
    TraceId traceId();

    /** The same for both events of a span, as in a trace; otherwise 0. */
    long spanId();

    /** At the end of a span, how long it took; otherwise zero. */
    Duration duration();

    /** At the end of a span that failed, why; otherwise null. */
    @Nullable
    String failure();
}

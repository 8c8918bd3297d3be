package dev.ringmark.opentelemetry;

import dev.ringmark.Level;
import dev.ringmark.Tracepoint;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.sdk.trace.data.EventData;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.lang.invoke.MethodHandles;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes a span's events. The SDK hands them over only at the span's end, so each has its own time in a field. */
final class SpanEvents {
    private static final String EXCEPTION_NAME = "exception";
    private static final AttributeKey<String> TYPE = AttributeKey.stringKey("exception.type");
    private static final AttributeKey<String> MESSAGE = AttributeKey.stringKey("exception.message");
    private static final AttributeKey<String> STACK_TRACE = AttributeKey.stringKey("exception.stacktrace");
    private static final Set<AttributeKey<?>> EXCEPTION_KEYS = Set.of(TYPE, MESSAGE, STACK_TRACE);

    private record Added(
            String otel_id,
            Instant at,
            String name,
            @Nullable String attributes) {}

    /** @param failure the only field with the exception's messages, so that {@code --omit failure} covers them */
    private record Thrown(
            String otel_id,
            Instant at,
            @Nullable String type,
            @Nullable String attributes,
            @Nullable String failure) {}

    private static final Tracepoint<Added> ADDED =
            Tracepoint.define("otel:span_event", Added.class, MethodHandles.lookup());
    private static final Tracepoint<Thrown> THROWN =
            Tracepoint.define("otel:exception", Thrown.class, MethodHandles.lookup(), Level.WARN);

    private SpanEvents() {}

    /** Defines the tracepoints, so that a recording knows their names before any span has ended. */
    static void declare() {}

    static boolean enabled() {
        return ADDED.enabled() || THROWN.enabled();
    }

    static void write(SpanData span) {
        for (EventData event : span.getEvents()) {
            boolean isException = event.getName().equals(EXCEPTION_NAME);
            if (!(isException ? THROWN : ADDED).enabled()) {
                continue;
            }
            Instant at = Instant.ofEpochSecond(0, event.getEpochNanos());
            Attributes attributes = attributesOf(event);
            if (isException) {
                String others = pairs(attributes, EXCEPTION_KEYS);
                THROWN.emit(new Thrown(span.getSpanId(), at, attributes.get(TYPE), others, failureOf(attributes)));
            } else {
                ADDED.emit(new Added(span.getSpanId(), at, event.getName(), pairs(attributes, Set.of())));
            }
        }
    }

    /** Its class and message, or the fallback if the span recorded none. */
    static String lastException(SpanData span, String fallback) {
        List<EventData> events = span.getEvents();
        for (int i = events.size() - 1; i >= 0; i--) {
            if (events.get(i).getName().equals(EXCEPTION_NAME)) {
                Attributes attributes = attributesOf(events.get(i));
                String type = attributes.get(TYPE);
                String message = attributes.get(MESSAGE);
                return (type == null ? fallback : type) + (message == null ? "" : ": " + message);
            }
        }
        return fallback;
    }

    /** As {@code key=value} with commas between them, or null if there are none. */
    static @Nullable String pairs(Attributes attributes, Set<AttributeKey<?>> except) {
        StringJoiner pairs = new StringJoiner(", ");
        attributes.forEach((key, value) -> {
            if (!except.contains(key)) {
                pairs.add(key.getKey() + "=" + value);
            }
        });
        return pairs.length() == 0 ? null : pairs.toString();
    }

    private static @Nullable String failureOf(Attributes exception) {
        String message = exception.get(MESSAGE);
        String stackTrace = exception.get(STACK_TRACE);
        if (stackTrace == null) {
            return message;
        }
        return message == null || stackTrace.contains(message) ? stackTrace : message + "\n" + stackTrace;
    }

    private static Attributes attributesOf(EventData event) {
        try {
            return event.getAttributes();
        } catch (Throwable e) {
            // Some releases of the SDK call the exception's getMessage only now. The service's end() must not throw.
            return Attributes.empty();
        }
    }
}

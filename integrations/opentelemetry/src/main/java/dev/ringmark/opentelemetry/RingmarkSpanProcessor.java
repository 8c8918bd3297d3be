package dev.ringmark.opentelemetry;

import dev.ringmark.Attribute;
import dev.ringmark.Marker;
import dev.ringmark.RequestContext;
import dev.ringmark.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.trace.ReadWriteSpan;
import io.opentelemetry.sdk.trace.ReadableSpan;
import io.opentelemetry.sdk.trace.SpanProcessor;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Records each sampled span as a span named {@code otel:NAME}, under its trace id. Its result and operation is the name
 * that it has at its end. Its attributes, events and exceptions are written just before that end.
 */
public final class RingmarkSpanProcessor implements SpanProcessor {
    /** Each name is an event type, and some services put ids into names. */
    private static final int MAX_NAMES = 1000;

    private static final int MAX_NAME_CHARS = 80;

    /** Spans that nobody ends must not fill the heap. */
    private static final int MAX_OPEN = 100_000;

    private static final String FIELDS = "otel_id %s parent_id %s kind %s";
    private static final Attribute FINAL_NAME = Attribute.result("name %s");
    private static final Marker OTHER =
            Marker.define("otel:other", FIELDS + " name %s", FINAL_NAME, Attribute.operation("name_2"));
    private static final Marker ATTRIBUTES = Marker.define("otel:attributes", "otel_id %s name %s attributes %s");
    private static final Set<String> RESERVED_NAMES = Set.of("other", "attributes", "span_event", "exception");

    private record Open(Span span, long sinceNs) {}

    private final Map<String, Marker> markers = new ConcurrentHashMap<>();
    private final Map<SpanContext, Open> open = new ConcurrentHashMap<>();
    private final AtomicBoolean isEvicting = new AtomicBoolean();

    public RingmarkSpanProcessor() {
        SpanEvents.declare();
    }

    @Override
    public void onStart(Context parentContext, ReadWriteSpan started) {
        SpanContext own = started.getSpanContext();
        // The SDK also passes the spans that its sampler decided to RECORD_ONLY.
        if (!own.isSampled()) {
            return;
        }
        Marker named = markerOf(started.getName());
        if (!(named == null ? OTHER : named).enabled()) {
            return;
        }
        SpanContext parent = started.getParentSpanContext();
        String parentId = parent.isValid() ? parent.getSpanId() : null;
        String kind = started.getKind().name();
        RequestContext.Scope request = RequestContext.open(RingmarkContext.idOf(own));
        try (request) {
            Span span = named == null
                    ? OTHER.span(own.getSpanId(), parentId, kind, started.getName())
                    : named.span(own.getSpanId(), parentId, kind);
            open.put(own, new Open(span, System.nanoTime()));
        }
        if (open.size() > MAX_OPEN) {
            endOlderHalf();
        }
    }

    @Override
    public void onEnd(ReadableSpan ended) {
        SpanContext own = ended.getSpanContext();
        Open begun = open.isEmpty() ? null : open.remove(own);
        if (begun == null && !(own.isSampled() && SpanEvents.enabled())) {
            return;
        }
        RequestContext.Scope request = RequestContext.open(RingmarkContext.idOf(own));
        try (request;
                Span span = begun == null ? null : begun.span()) {
            SpanData data = ended.toSpanData();
            SpanEvents.write(data);
            if (span != null) {
                end(span, data);
            }
        }
    }

    @Override
    public boolean isStartRequired() {
        return true;
    }

    @Override
    public boolean isEndRequired() {
        return true;
    }

    private static void end(Span span, SpanData data) {
        if (data.getStatus().getStatusCode() == StatusCode.ERROR) {
            String description = data.getStatus().getDescription();
            span.fail(description.isEmpty() ? SpanEvents.lastException(data, "error") : description);
        }
        if (ATTRIBUTES.enabled() && !data.getAttributes().isEmpty()) {
            ATTRIBUTES.mark(data.getSpanId(), data.getName(), SpanEvents.pairs(data.getAttributes(), Set.of()));
        }
        span.end(data.getName());
    }

    /** Null for a name that gets no marker of its own. */
    private @Nullable Marker markerOf(String name) {
        Marker known = markers.get(name);
        if (known != null || markers.size() >= MAX_NAMES || !isFit(name)) {
            return known;
        }
        Marker defined = Marker.define("otel:" + name, FIELDS, FINAL_NAME, Attribute.operation("name"));
        markers.put(name, defined);
        return defined;
    }

    private static boolean isFit(String name) {
        return name.length() <= MAX_NAME_CHARS
                && !RESERVED_NAMES.contains(name)
                && name.chars().noneMatch(c -> Character.isISOControl(c) || Character.isSurrogate((char) c));
    }

    private void endOlderHalf() {
        if (!isEvicting.compareAndSet(false, true)) {
            return;
        }
        try {
            List<Map.Entry<SpanContext, Open>> all = new ArrayList<>(open.entrySet());
            all.sort(Comparator.comparingLong(entry -> entry.getValue().sinceNs()));
            for (Map.Entry<SpanContext, Open> entry : all.subList(0, all.size() / 2)) {
                if (open.remove(entry.getKey(), entry.getValue())) {
                    entry.getValue().span().fail("not followed to its end: more than " + MAX_OPEN + " spans were open");
                    entry.getValue().span().close();
                }
            }
        } finally {
            isEvicting.set(false);
        }
    }
}

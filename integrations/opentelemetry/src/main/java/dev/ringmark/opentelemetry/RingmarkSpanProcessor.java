package dev.ringmark.opentelemetry;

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
import io.opentelemetry.sdk.trace.data.StatusData;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Records each span that the SDK records as a span named {@code otel:NAME}, under its trace id. What is known only at
 * its end, the attributes and the final name, goes into an event {@code otel:attributes}.
 */
public final class RingmarkSpanProcessor implements SpanProcessor {
    /** Each name is an event type, and some services put ids into names. */
    private static final int MAX_NAMES = 1000;

    private static final int MAX_NAME_CHARS = 80;

    /** Spans that nobody ends must not fill the heap. */
    private static final int MAX_OPEN = 100_000;

    private static final String FIELDS = "otel_id %s parent_id %s kind %s";
    private static final Marker OTHER = Marker.define("otel:other", "otel_id %s parent_id %s kind %s name %s");
    private static final Marker ATTRIBUTES = Marker.define("otel:attributes", "otel_id %s name %s attributes %s");

    private record Open(Span span, long sinceNs) {}

    private final Map<String, Marker> markers = new ConcurrentHashMap<>();
    private final Map<SpanContext, Open> open = new ConcurrentHashMap<>();
    private final AtomicBoolean isEvicting = new AtomicBoolean();

    public RingmarkSpanProcessor() {}

    @Override
    public void onStart(Context parentContext, ReadWriteSpan started) {
        Marker named = markerOf(started.getName());
        if (!(named == null ? OTHER : named).enabled()) {
            return;
        }
        SpanContext own = started.getSpanContext();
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
        Open begun = open.isEmpty() ? null : open.remove(ended.getSpanContext());
        if (begun == null) {
            return;
        }
        RequestContext.Scope request = RequestContext.open(RingmarkContext.idOf(ended.getSpanContext()));
        try (request;
                Span span = begun.span()) {
            SpanData data = ended.toSpanData();
            StatusData status = data.getStatus();
            if (status.getStatusCode() == StatusCode.ERROR) {
                span.fail(status.getDescription().isEmpty() ? "error" : status.getDescription());
            }
            if (ATTRIBUTES.enabled() && !data.getAttributes().isEmpty()) {
                StringJoiner pairs = new StringJoiner(", ");
                data.getAttributes().forEach((key, value) -> pairs.add(key.getKey() + "=" + value));
                ATTRIBUTES.mark(data.getSpanId(), data.getName(), pairs.toString());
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

    /** Null for a name that gets no marker of its own. */
    private @Nullable Marker markerOf(String name) {
        Marker known = markers.get(name);
        if (known != null || markers.size() >= MAX_NAMES || !isFit(name)) {
            return known;
        }
        Marker defined = Marker.define("otel:" + name, FIELDS);
        markers.put(name, defined);
        return defined;
    }

    private static boolean isFit(String name) {
        return name.length() <= MAX_NAME_CHARS
                && !name.equals("other")
                && !name.equals("attributes")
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

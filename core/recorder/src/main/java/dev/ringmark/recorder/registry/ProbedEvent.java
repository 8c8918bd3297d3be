package dev.ringmark.recorder.registry;

import dev.ringmark.RequestContext;
import dev.ringmark.TraceId;
import dev.ringmark.probe.Event;
import dev.ringmark.probe.EventInfo;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An event for generic probes. Its values are computed lazily. */
final class ProbedEvent implements Event {
    /** What a span adds to an event. */
    record Moment(
            Phase phase,
            long spanId,
            TraceId traceId,
            long durationNs,
            @Nullable String failure,
            @Nullable Object result) {}

    private final Definition definition;
    private final EventInfo info;
    private final Object payload;
    private final @Nullable Moment moment;
    private final Thread thread = Thread.currentThread();
    private final TraceId traceId;
    private volatile @Nullable Map<String, @Nullable Object> values;

    ProbedEvent(Definition definition, EventInfo info, Object payload, @Nullable Moment moment) {
        this.definition = definition;
        this.info = info;
        this.payload = payload;
        this.moment = moment;
        traceId = moment == null ? RequestContext.current() : moment.traceId();
    }

    @Override
    public EventInfo info() {
        return info;
    }

    @Override
    public Phase phase() {
        return moment == null ? Phase.INSTANT : moment.phase();
    }

    @Override
    public @Nullable Object get(int index) {
        String name = info.fields().get(index).name();
        Map<String, @Nullable Object> known = values;
        return known == null ? valueAt(index) : known.get(name);
    }

    @Override
    public @Nullable Object get(String field) {
        for (int i = 0; i < info.fields().size(); i++) {
            if (info.fields().get(i).name().equals(field)) {
                return get(i);
            }
        }
        throw new IllegalArgumentException(name() + " has no field \"" + field + "\", only " + values().keySet());
    }

    @Override
    public Map<String, @Nullable Object> values() {
        Map<String, @Nullable Object> known = values;
        if (known == null) {
            Map<String, @Nullable Object> all = new LinkedHashMap<>();
            for (int i = 0; i < info.fields().size(); i++) {
                all.put(info.fields().get(i).name(), valueAt(i));
            }
            known = Collections.unmodifiableMap(all);
            values = known;
        }
        return known;
    }

    @Override
    public @Nullable Record record() {
        return payload instanceof Record record ? record : null;
    }

    @Override
    public Thread thread() {
        return thread;
    }

    @Override
    public TraceId traceId() {
        return traceId;
    }

    @Override
    public long spanId() {
        return moment == null ? 0 : moment.spanId();
    }

    @Override
    public Duration duration() {
        return moment == null ? Duration.ZERO : Duration.ofNanos(moment.durationNs());
    }

    @Override
    public @Nullable String failure() {
        return moment == null ? null : moment.failure();
    }

    @Override
    public String toString() {
        return name() + (moment == null ? " " : " " + phase() + " ") + values();
    }

    private @Nullable Object valueAt(int index) {
        return definition.valueAt(payload, moment == null ? null : moment.result(), index);
    }
}

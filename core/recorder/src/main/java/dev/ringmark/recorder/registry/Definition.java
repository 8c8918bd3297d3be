package dev.ringmark.recorder.registry;

import dev.ringmark.format.EventType;
import dev.ringmark.format.tracepoint.JavaType;
import dev.ringmark.probe.EventInfo;
import dev.ringmark.recorder.host.StderrMessages;
import dev.ringmark.recorder.values.BasicValues;
import dev.ringmark.recorder.values.RecordShape;
import dev.ringmark.recorder.writer.EventRoute;
import dev.ringmark.recorder.writer.ProbeCalls;
import dev.ringmark.recorder.writer.RecordingTarget;
import dev.ringmark.rundir.DefinedEvent;
import dev.ringmark.spi.CallSites;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One valid marker or tracepoint, with the call sites that all its calls go through. */
final class Definition implements EventRoute.Reporter {
    private final EventType type;
    private final long thresholdNs;
    private final @Nullable RecordShape shape;
    private final @Nullable RecordShape resultShape;
    private final StderrMessages messages;
    private final CallSites sites = new CallSites(this);
    private final Set<EventRoute.Problem> reported = ConcurrentHashMap.newKeySet(1);
    private volatile boolean recorded;
    private boolean live;
    private @Nullable RingRecording owner;
    private @Nullable EventInfo info;

    /** Both shapes are null for a marker. */
    Definition(
            EventType type,
            long thresholdNs,
            @Nullable RecordShape shape,
            @Nullable RecordShape resultShape,
            StderrMessages messages) {
        this.type = type;
        this.thresholdNs = thresholdNs;
        this.shape = shape;
        this.resultShape = resultShape;
        this.messages = messages;
    }

    EventType type() {
        return type;
    }

    /** The threshold given to {@code define}, which a recording may override. */
    long thresholdNs() {
        return thresholdNs;
    }

    CallSites sites() {
        return sites;
    }

    /** The class of a tracepoint's records. */
    @Nullable
    Class<?> recordClass() {
        return shape == null ? null : shape.type();
    }

    /** The class of what {@link #valueAt} gives for one of {@link EventType#allFields}. */
    Class<?> valueClass(int field) {
        int inResult = field - type.fields().size();
        RecordShape holder = inResult < 0 ? shape : resultShape;
        return holder == null
                ? BasicValues.classOf(type.allFields().get(field).type())
                : holder.valueClass(inResult < 0 ? field : inResult);
    }

    /** Takes the payload and result that {@link ProbeCalls} receive. */
    @Nullable
    Object valueAt(Object payload, @Nullable Object result, int field) {
        int inResult = field - type.fields().size();
        if (inResult < 0) {
            return valueIn(shape, payload, field);
        }
        return result == null ? null : valueIn(resultShape, result, inResult);
    }

    /** For {@code ringmark list}. This and the methods down to {@link #route} need the {@link Registry}'s lock. */
    DefinedEvent describe() {
        List<String> probesOnly = new ArrayList<>();
        for (RecordShape each : Arrays.asList(shape, resultShape)) {
            if (each != null) {
                for (JavaType.Component component : each.layout().probesOnly()) {
                    probesOnly.add(component.type().name() + " " + component.name());
                }
            }
        }
        return new DefinedEvent(type, thresholdNs, nameOf(shape), nameOf(resultShape), probesOnly, live);
    }

    private static String nameOf(@Nullable RecordShape record) {
        return record == null ? "" : record.type().getName();
    }

    boolean isLive() {
        return live;
    }

    /** If a source defined it, the only recording that gets its events; otherwise null. */
    @Nullable
    RingRecording owner() {
        return owner;
    }

    void reserveFor(RingRecording recording) {
        owner = recording;
    }

    EventInfo info() {
        if (info == null) {
            info = new DefinitionInfo(this);
        }
        return info;
    }

    /** Switches it on for these recordings and probes, or off if there are none. */
    void route(List<RecordingTarget> destinations, @Nullable ProbeChain probes) {
        boolean wanted = !destinations.isEmpty() || probes != null;
        if (wanted || live) {
            EventRoute route = new EventRoute(type, shape, resultShape, destinations, probes, this);
            recorded = !destinations.isEmpty();
            live = wanted;
            route.install(sites);
        }
    }

    @Override
    public boolean isFirst(EventRoute.Problem problem) {
        return !reported.contains(problem) && reported.add(problem);
    }

    @Override
    public void report(String message) {
        String label =
                shape == null ? "marker " + type.name() + " (\"" + type.format() + "\")" : "tracepoint " + type.name();
        messages.add(label + ": " + message);
        // With probes alone there is no control thread to print it.
        if (!recorded) {
            messages.print();
        }
    }

    private static @Nullable Object valueIn(@Nullable RecordShape shape, Object values, int index) {
        return shape == null ? ((Object[]) values)[index] : shape.valueAt(values, index);
    }
}

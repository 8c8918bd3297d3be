package dev.ringmark.recorder.registry;

import dev.ringmark.options.EventSelection;
import dev.ringmark.probe.Event;
import dev.ringmark.probe.Probe;
import dev.ringmark.recorder.host.GuardedCallback;
import dev.ringmark.recorder.host.StderrMessages;
import dev.ringmark.spi.CallSites;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One attachment of a probe: to the tracepoints of a name and class, or to whatever some patterns match. */
public final class AttachedProbe {
    private static final AtomicLong ATTACHED = new AtomicLong();

    private final long order = ATTACHED.incrementAndGet();
    private final Object probe;
    private final GuardedCallback callback;
    private final @Nullable String name;
    private final @Nullable Class<?> type;
    private final @Nullable CallSites fed;
    private final EventSelection patterns;

    private AttachedProbe(
            Object probe,
            GuardedCallback callback,
            @Nullable String name,
            @Nullable Class<?> type,
            @Nullable CallSites fed,
            EventSelection patterns) {
        this.probe = probe;
        this.callback = callback;
        this.name = name;
        this.type = type;
        this.fed = fed;
        this.patterns = patterns;
    }

    /** A probe that takes records. With {@code fed}, it is called only while that marker is enabled. */
    @SuppressWarnings("unchecked")
    public // It is given only instances of the type.
    static AttachedProbe typed(
            String name, Class<?> type, @Nullable CallSites fed, Consumer<?> probe, StderrMessages messages) {
        GuardedCallback callback = new GuardedCallback((Consumer<Object>) probe, "a probe on " + name, messages);
        return new AttachedProbe(probe, callback, name, type, fed, EventSelection.ALL);
    }

    /** A probe that takes {@link Event}s. */
    public static AttachedProbe generic(String patterns, Probe probe, StderrMessages messages) {
        GuardedCallback callback =
                new GuardedCallback(event -> probe.onEvent((Event) event), "a probe on " + patterns, messages);
        return new AttachedProbe(probe, callback, null, null, null, EventSelection.parse(List.of(patterns)));
    }

    long order() {
        return order;
    }

    Object probe() {
        return probe;
    }

    public GuardedCallback callback() {
        return callback;
    }

    /** Null for a generic probe, as is {@link #type}. */
    @Nullable
    String name() {
        return name;
    }

    @Nullable
    Class<?> type() {
        return type;
    }

    /** The marker that it feeds, if that is a valid one. */
    @Nullable
    Definition fedMarker() {
        return fed == null ? null : (Definition) fed.definition();
    }

    boolean matches(Definition definition) {
        return name == null
                ? patterns.selects(definition.type().name())
                : name.equals(definition.type().name()) && Objects.equals(type, definition.recordClass());
    }

    boolean counts() {
        Definition marker = fedMarker();
        return fed == null || (marker != null && marker.isLive());
    }

    /** Compares probes by identity, since {@code equals} would run the service's code. */
    @SuppressWarnings("ReferenceEquality")
    boolean repeats(AttachedProbe other) {
        return probe == other.probe
                && Objects.equals(type, other.type)
                && patterns.patterns().equals(other.patterns.patterns());
    }
}

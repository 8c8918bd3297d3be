package dev.ringmark;

import dev.ringmark.spi.CallSites;
import dev.ringmark.spi.Recorder;
import java.lang.invoke.MethodHandles;
import java.util.function.Consumer;

/**
 * A named place in the code whose events are records, so that the compiler checks them. It costs nothing while it has
 * neither a probe nor a recording.
 *
 * <pre>{@code
 * record Filled(long id, int qty) {}
 * static final Tracepoint<Filled> FILLED = Tracepoint.define("shop:filled", Filled.class);
 *
 * FILLED.emit(new Filled(id, qty));
 * }</pre>
 *
 * <p>Keep a tracepoint in a {@code static final} field: only then can the JIT compiler remove it, and the record's
 * allocation.
 *
 * <p>A recording stores the components that are primitives or their boxes, strings, enums, arrays of primitives,
 * {@code UUID}, {@code Instant}, {@code Duration} or records of these. Any other component reaches probes only.
 *
 * @param <T> the record
 */
public sealed interface Tracepoint<T extends Record> permits SwitchedTracepoint {
    /**
     * Defines a tracepoint. A wrong definition is reported once on standard error and gives a tracepoint that is never
     * enabled.
     *
     * @param name what recordings select and readers show, by convention {@code area:event}
     * @throws IllegalArgumentException for a wrong definition, only if {@code ringmark.strict} is {@code true}
     */
    static <T extends Record> Tracepoint<T> define(String name, Class<T> type, Attribute... attributes) {
        CallSites sites = Recorder.get().defineTracepoint(name, type, null, GivenAttribute.collect(attributes));
        return new SwitchedTracepoint<>(name, type, sites);
    }

    /**
     * Defines a tracepoint whose record is in a named module.
     *
     * @param lookup {@code MethodHandles.lookup()}, called in that module. Only records' components are read with it.
     */
    static <T extends Record> Tracepoint<T> define(
            String name, Class<T> type, MethodHandles.Lookup lookup, Attribute... attributes) {
        CallSites sites = Recorder.get().defineTracepoint(name, type, lookup, GivenAttribute.collect(attributes));
        return new SwitchedTracepoint<>(name, type, sites);
    }

    /** Whether it has a probe or a recording now. Ask before building a record that is costly. */
    boolean enabled();

    /** Writes the event and then calls the probes. It never throws; null is reported once and counted as lost. */
    void emit(T event);

    /** Begins a span with the record's fields. Probes get the record now, as they do from {@link #emit}. */
    Span span(T event);

    /**
     * Calls the probe for each event, on the emitting thread, after the probes that were attached earlier.
     *
     * <p>What a probe throws is caught and reported once. A probe is not called for the events that it emits itself.
     * Attaching the same probe twice is refused: that is reported, and the result is not attached.
     */
    Attachment attach(Consumer<? super T> probe);

    /** Attaches a probe that forwards values to the marker. It is called only while that marker is enabled. */
    Attachment feed(Marker marker, Consumer<? super T> probe);
}

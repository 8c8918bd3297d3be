package dev.ringmark;

import dev.ringmark.spi.ArgumentKinds;
import dev.ringmark.spi.Recorder;
import dev.ringmark.spi.RecorderSpan;
import org.jspecify.annotations.Nullable;

/**
 * A named place in the code that writes an event while a recording selects it, and costs nothing otherwise.
 *
 * <pre>{@code
 * static final Marker ORDER = Marker.define("shop:order", "id %ld qty %d symbol %s");
 *
 * ORDER.mark(id, qty, symbol);
 * }</pre>
 *
 * <p>Keep a marker in a {@code static final} field: only then can the JIT compiler remove it while it is off.
 *
 * <p>{@code mark} takes one argument for each conversion of the format. It may be called from any thread, never throws,
 * and waits only if a recording is set to block when full. Arguments that do not fit the format are reported once and
 * counted as lost. With up to four primitives and strings, or up to eight integers and strings, it allocates nothing.
 * {@code span} takes the same arguments, and begins a {@link Span}. Both have generated overloads, not listed here.
 */
public sealed interface Marker extends MarkOverloads permits SwitchedMarker {
    /**
     * Defines a marker. A wrong definition is reported once on standard error and gives a marker that is never enabled.
     *
     * @param name what recordings select and readers show, by convention {@code area:event}
     * @param format a name and a printf conversion for each field, such as {@code "fd %d path %s"}
     * @throws IllegalArgumentException for a wrong definition, only if {@code ringmark.strict} is {@code true}
     */
    static Marker define(String name, String format, Attribute... attributes) {
        return new SwitchedMarker(name, Recorder.get().defineMarker(name, format, GivenAttribute.collect(attributes)));
    }

    /** Whether a recording or a probe wants this marker now. Ask before computing an argument that is costly. */
    boolean enabled();

    /** Writes an event. With more than eight arguments the call may allocate even while the marker is off. */
    default void mark(
            @Nullable Object a,
            @Nullable Object b,
            @Nullable Object c,
            @Nullable Object d,
            @Nullable Object e,
            @Nullable Object @Nullable ... rest) {
        if (enabled()) {
            @Nullable Object[] all = ArgumentLists.join(new Object[] {a, b, c, d, e}, rest);
            ((SwitchedMarker) this).write(ArgumentKinds.LIST, 0, 0, 0, 0, all, null, null, null);
        }
    }

    /** Begins a span. With more than eight arguments the call may allocate even while the marker is off. */
    default Span span(
            @Nullable Object a,
            @Nullable Object b,
            @Nullable Object c,
            @Nullable Object d,
            @Nullable Object e,
            @Nullable Object @Nullable ... rest) {
        if (!enabled()) {
            return RecorderSpan.OFF;
        }
        @Nullable Object[] all = ArgumentLists.join(new Object[] {a, b, c, d, e}, rest);
        return ((SwitchedMarker) this).begin(ArgumentKinds.LIST, 0, 0, 0, 0, all, null, null, null);
    }
}

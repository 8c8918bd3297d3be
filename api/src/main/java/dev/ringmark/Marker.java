package dev.ringmark;

import dev.ringmark.spi.MarkCall;
import java.util.Arrays;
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
 * <p>{@code mark} takes one argument for each conversion of the format. It may be called from any thread, never waits
 * and never throws. Arguments that do not fit the format are reported once and counted as lost. With up to four
 * primitives and strings it allocates nothing.
 */
public sealed interface Marker extends MarkOverloads permits SwitchedMarker {
    /**
     * Defines a marker. A wrong definition is reported once on standard error and gives a marker that is never enabled.
     *
     * @param name what recordings select and readers show, by convention {@code area:event}
     * @param format a name and a printf conversion for each field, such as {@code "fd %d path %s"}
     * @throws IllegalArgumentException for a wrong definition, only if {@code ringmark.strict} is {@code true}
     */
    static Marker define(String name, String format) {
        return new SwitchedMarker(name, InstalledRecorder.defineMarker(name, format));
    }

    /** Whether a recording selects this marker now. Ask before computing an argument that is costly. */
    boolean enabled();

    /** Writes an event of five or more fields. The call may box its arguments even while the marker is off. */
    default void mark(
            @Nullable Object a,
            @Nullable Object b,
            @Nullable Object c,
            @Nullable Object d,
            @Nullable Object e,
            @Nullable Object @Nullable ... rest) {
        if (enabled()) {
            // A literal null as the sixth argument arrives in place of the array.
            @Nullable Object[] others = rest == null ? new Object[1] : rest;
            @Nullable Object[] all = Arrays.copyOf(new Object[] {a, b, c, d, e}, 5 + others.length);
            System.arraycopy(others, 0, all, 5, others.length);
            ((SwitchedMarker) this).call(MarkCall.ARRAY, 0, 0, 0, 0, all, null, null, null);
        }
    }
}

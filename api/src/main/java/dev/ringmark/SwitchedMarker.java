package dev.ringmark;

import dev.ringmark.spi.MarkCall;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MutableCallSite;
import org.jspecify.annotations.Nullable;

/**
 * A record, because the JIT compiler trusts a record's fields. From a constant marker it reaches the site's target,
 * compiles that in or leaves it out, and recompiles when the recorder changes it.
 */
@SuppressWarnings("ReferenceEquality") // OFF is one particular handle.
record SwitchedMarker(String name, MutableCallSite site) implements Marker {
    @Override
    public boolean enabled() {
        return site.getTarget() != MarkCall.OFF;
    }

    /** See {@link MarkCall} for the arguments. */
    void call(
            int kinds,
            long a,
            long b,
            long c,
            long d,
            @Nullable Object objectA,
            @Nullable Object objectB,
            @Nullable Object objectC,
            @Nullable Object objectD) {
        MethodHandle target = site.getTarget();
        if (target != MarkCall.OFF) {
            try {
                target.invokeExact(kinds, a, b, c, d, objectA, objectB, objectC, objectD);
            } catch (Throwable noStackToCountIt) {
                // The recorder counts its own failures. One that it could not count must not look like a return.
                throw (Error) noStackToCountIt;
            }
        }
    }

    @Override
    public String toString() {
        return "Marker " + name;
    }
}

package dev.ringmark;

import dev.ringmark.spi.Inert;
import dev.ringmark.spi.MarkCall;
import dev.ringmark.spi.Sites;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A record for the reason that {@link Sites} gives. See {@link MarkCall} for the arguments of a call.
 *
 * <p>The recorder counts its own failures. What still comes out of it is a stack too full even for that, which must
 * not look like a return.
 */
@SuppressWarnings("ReferenceEquality") // OFF is one particular handle.
record SwitchedMarker(String name, Sites sites) implements Marker {
    @Override
    public boolean enabled() {
        return sites.event().getTarget() != MarkCall.OFF;
    }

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
        MethodHandle target = sites.event().getTarget();
        if (target != MarkCall.OFF) {
            try {
                Span unused = (Span) target.invokeExact(kinds, a, b, c, d, objectA, objectB, objectC, objectD);
            } catch (Throwable noStack) {
                throw (Error) noStack;
            }
        }
    }

    Span begin(
            int kinds,
            long a,
            long b,
            long c,
            long d,
            @Nullable Object objectA,
            @Nullable Object objectB,
            @Nullable Object objectC,
            @Nullable Object objectD) {
        MethodHandle target = sites.span().getTarget();
        if (target == MarkCall.OFF) {
            return Inert.INSTANCE;
        }
        try {
            Span span = (Span) target.invokeExact(kinds, a, b, c, d, objectA, objectB, objectC, objectD);
            return span == null ? Inert.INSTANCE : span;
        } catch (Throwable noStack) {
            throw (Error) noStack;
        }
    }

    static @Nullable Object[] join(
            @Nullable Object a,
            @Nullable Object b,
            @Nullable Object c,
            @Nullable Object d,
            @Nullable Object e,
            @Nullable Object @Nullable [] rest) {
        // A literal null as the sixth argument arrives in place of the array.
        @Nullable Object[] others = rest == null ? new Object[1] : rest;
        @Nullable Object[] all = Arrays.copyOf(new Object[] {a, b, c, d, e}, 5 + others.length);
        System.arraycopy(others, 0, all, 5, others.length);
        return all;
    }

    @Override
    public String toString() {
        return "Marker " + name;
    }
}

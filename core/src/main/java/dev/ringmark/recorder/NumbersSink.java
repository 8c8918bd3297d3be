package dev.ringmark.recorder;

import dev.ringmark.ring.NumbersEvent;
import dev.ringmark.ring.RingSet;
import dev.ringmark.ring.RingWriter;
import dev.ringmark.spi.MarkCall;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/**
 * A short cut in front of {@link MarkerSink} for a marker of up to four numbers with one recording. Inlined at the
 * marker's call, its components are constants and little more than the stores remains.
 *
 * <p>HotSpot does not inline a method whose own compiled code is large. Calling through handles keeps this one's small:
 * they are opaque when it is compiled alone, and transparent where it is inlined.
 *
 * @param append {@link RingWriter#append}
 * @param general takes every call that the short cut does not
 */
record NumbersSink(RingSet rings, NumbersEvent event, int directKinds, MethodHandle append, MethodHandle general) {
    private static final MethodHandle MARK = MarkerSink.method(NumbersSink.class, "mark", MarkCall.TYPE);
    private static final MethodHandle APPEND = MarkerSink.method(
            RingWriter.class,
            "append",
            MethodType.methodType(void.class, NumbersEvent.class, long.class, long.class, long.class, long.class));

    static MethodHandle target(RingSet rings, NumbersEvent event, int directKinds, MethodHandle general) {
        return MARK.bindTo(new NumbersSink(rings, event, directKinds, APPEND, general));
    }

    void mark(
            int kinds,
            long a,
            long b,
            long c,
            long d,
            @Nullable Object objectA,
            @Nullable Object objectB,
            @Nullable Object objectC,
            @Nullable Object objectD)
            throws Throwable {
        if (kinds != directKinds || !tryWrite(a, b, c, d)) {
            general.invokeExact(kinds, a, b, c, d, objectA, objectB, objectC, objectD);
        }
    }

    private boolean tryWrite(long a, long b, long c, long d) {
        RingWriter ring = null;
        boolean published = false;
        try {
            ring = rings.claimNext(event);
            if (ring != null) {
                append.invokeExact(ring, event, a, b, c, d);
                published = true;
                ring.release();
            }
        } catch (Throwable failure) {
            if (ring != null) {
                ring.state = RingWriter.ABANDONED;
            }
        }
        return published;
    }
}

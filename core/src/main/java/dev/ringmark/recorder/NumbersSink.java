package dev.ringmark.recorder;

import dev.ringmark.Span;
import dev.ringmark.recorder.values.Handles;
import dev.ringmark.ring.NumbersEvent;
import dev.ringmark.ring.RingSet;
import dev.ringmark.ring.RingWriter;
import dev.ringmark.ring.ShortCut;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * A short cut in front of {@link InstantSink} for events of up to four numbers with one recording. Inlined at the
 * service's call, its components are constants and little more than the stores remains.
 *
 * <p>HotSpot does not inline a method whose own compiled code is large. Calling through handles keeps this one's small:
 * they are opaque when it is compiled alone, and transparent where it is inlined.
 *
 * @param claim {@link ShortCut#claim}
 * @param append {@link RingWriter#append}
 * @param general takes every call that the short cut does not
 */
record NumbersSink(
        ShortCut rings,
        NumbersEvent event,
        int directKinds,
        MethodHandle claim,
        MethodHandle append,
        MethodHandle general) {
    static final MethodHandle CLAIM = Handles.of(MethodHandles.lookup(), ShortCut.class, "claim");
    static final MethodHandle APPEND = Handles.of(MethodHandles.lookup(), RingWriter.class, "append");

    private static final MethodHandle MARK = Handles.of(MethodHandles.lookup(), NumbersSink.class, "mark");

    static MethodHandle target(RingSet rings, NumbersEvent event, int directKinds, MethodHandle general) {
        return MARK.bindTo(new NumbersSink(rings.shortCut(), event, directKinds, CLAIM, APPEND, general));
    }

    @Nullable
    Span mark(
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
        if (kinds == directKinds && tryWrite(a, b, c, d)) {
            return null;
        }
        return (Span) general.invokeExact(kinds, a, b, c, d, objectA, objectB, objectC, objectD);
    }

    private boolean tryWrite(long a, long b, long c, long d) {
        RingWriter ring = null;
        boolean published = false;
        try {
            ring = (RingWriter) claim.invokeExact(rings, (int) event.bytes());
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

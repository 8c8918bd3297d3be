package dev.ringmark.recorder;

import dev.ringmark.Span;
import dev.ringmark.format.EventLayout;
import dev.ringmark.format.TextLayout;
import dev.ringmark.recorder.values.Handles;
import dev.ringmark.recorder.values.Slots;
import dev.ringmark.ring.RingSet;
import dev.ringmark.ring.RingWriter;
import dev.ringmark.ring.ShortCut;
import dev.ringmark.ring.Utf8;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** The counterpart of {@link NumbersSink} for events that also have strings, none so long that it might be cut. */
record TextSink(
        ShortCut rings,
        int directKinds,
        MethodHandle measure,
        MethodHandle claim,
        MethodHandle append,
        MethodHandle general) {
    private static final MethodHandle MARK = Handles.of(MethodHandles.lookup(), TextSink.class, "mark");
    private static final MethodHandle MEASURE = Handles.of(MethodHandles.lookup(), Shape.class, "measure");
    private static final MethodHandle APPEND = Handles.of(MethodHandles.lookup(), Shape.class, "append");
    private static final MethodHandle PUT = Handles.of(MethodHandles.lookup(), TextSink.class, "putField");

    /** More than any packet holds. */
    private static final int UNFIT = 1 << 20;

    static MethodHandle target(RingSet rings, int eventId, Slots slots, int directKinds, MethodHandle general) {
        Shape shape = new Shape(
                eventId,
                slots.fieldA().bytes(),
                slots.fieldB().bytes(),
                slots.fieldC().bytes(),
                slots.fieldD().bytes(),
                PUT);
        return MARK.bindTo(new TextSink(
                rings.shortCut(),
                directKinds,
                MEASURE.bindTo(shape),
                NumbersSink.CLAIM,
                APPEND.bindTo(shape),
                general));
    }

    /** Has the size of each field, which is negative for text. */
    record Shape(int eventId, int bytesA, int bytesB, int bytesC, int bytesD, MethodHandle put) {
        int measure(@Nullable Object a, @Nullable Object b, @Nullable Object c, @Nullable Object d) {
            return EventLayout.COMPACT_BYTES
                    + maxBytes(bytesA, a)
                    + maxBytes(bytesB, b)
                    + maxBytes(bytesC, c)
                    + maxBytes(bytesD, d);
        }

        void append(
                RingWriter ring, long a, long b, long c, long d, Object textA, Object textB, Object textC, Object textD)
                throws Throwable {
            int end = (int) put.invokeExact(ring, ring.beginNext(eventId), bytesA, a, textA);
            end = (int) put.invokeExact(ring, end, bytesB, b, textB);
            end = (int) put.invokeExact(ring, end, bytesC, c, textC);
            ring.publish((int) put.invokeExact(ring, end, bytesD, d, textD));
        }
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
        RingWriter ring = null;
        boolean published = false;
        try {
            int bytes = kinds == directKinds ? (int) measure.invokeExact(objectA, objectB, objectC, objectD) : UNFIT;
            ring = bytes < UNFIT ? (RingWriter) claim.invokeExact(rings, bytes) : null;
            if (ring != null) {
                append.invokeExact(ring, a, b, c, d, objectA, objectB, objectC, objectD);
                published = true;
                ring.release();
            }
        } catch (Throwable failure) {
            if (ring != null) {
                ring.state = RingWriter.ABANDONED;
            }
        }
        return published ? null : (Span) general.invokeExact(kinds, a, b, c, d, objectA, objectB, objectC, objectD);
    }

    private static int maxBytes(int bytes, @Nullable Object value) {
        return bytes >= 0 ? bytes : maxTextBytes(value);
    }

    private static int maxTextBytes(@Nullable Object value) {
        return value instanceof String text && text.length() <= TextLayout.MAX_BYTES / Utf8.MAX_BYTES_PER_CHAR
                ? TextLayout.LENGTH_BYTES + text.length() * Utf8.MAX_BYTES_PER_CHAR
                : UNFIT;
    }

    static int putField(RingWriter ring, int offset, int bytes, long bits, Object value) {
        if (bytes < 0) {
            return ring.putText(offset, (String) value);
        } else if (bytes > 0) {
            ring.bytes().putLong(offset, bits);
        }
        return offset + bytes;
    }
}

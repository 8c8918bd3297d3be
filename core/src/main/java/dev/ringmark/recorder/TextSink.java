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

/**
 * The counterpart of {@link NumbersSink} for events that also have strings, none so long that it might be cut.
 *
 * @param bytesA the size of the first field, or a negative number for text; likewise the others
 */
record TextSink(
        ShortCut rings,
        int eventId,
        int bytesA,
        int bytesB,
        int bytesC,
        int bytesD,
        int directKinds,
        MethodHandle claim,
        MethodHandle put,
        MethodHandle general) {
    private static final MethodHandle MARK = Handles.of(MethodHandles.lookup(), TextSink.class, "mark");
    private static final MethodHandle PUT = Handles.of(MethodHandles.lookup(), TextSink.class, "putField");

    /** More than any packet holds. */
    private static final int UNFIT = 1 << 20;

    static MethodHandle target(RingSet rings, int eventId, Slots slots, int directKinds, MethodHandle general) {
        return MARK.bindTo(new TextSink(
                rings.shortCut(),
                eventId,
                slots.fieldA().bytes(),
                slots.fieldB().bytes(),
                slots.fieldC().bytes(),
                slots.fieldD().bytes(),
                directKinds,
                NumbersSink.CLAIM,
                PUT,
                general));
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
            int bytes = EventLayout.COMPACT_BYTES
                    + maxBytes(bytesA, objectA)
                    + maxBytes(bytesB, objectB)
                    + maxBytes(bytesC, objectC)
                    + maxBytes(bytesD, objectD);
            ring = kinds == directKinds && bytes < UNFIT ? (RingWriter) claim.invokeExact(rings, bytes) : null;
            if (ring != null) {
                int end = (int) put.invokeExact(ring, ring.beginNext(eventId), bytesA, a, objectA);
                end = (int) put.invokeExact(ring, end, bytesB, b, objectB);
                end = (int) put.invokeExact(ring, end, bytesC, c, objectC);
                ring.publish((int) put.invokeExact(ring, end, bytesD, d, objectD));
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

package dev.ringmark.recorder;

import dev.ringmark.Span;
import dev.ringmark.TraceId;
import dev.ringmark.format.EventType;
import dev.ringmark.format.SpanPart;
import dev.ringmark.format.TextLayout;
import dev.ringmark.recorder.values.Handles;
import dev.ringmark.recorder.values.Slots;
import dev.ringmark.ring.NumbersEvent;
import dev.ringmark.ring.RingWriter;
import dev.ringmark.ring.ShortCut;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** The counterpart of {@link NumbersSink} for spans of up to three numbers, which leaves a slot for the span's id. */
record NumbersSpans(ShortCut rings, SpanWriter writer, NumbersEvent begin, int endId) {
    private static final MethodHandle SPAN = Handles.of(MethodHandles.lookup(), Entrance.class, "span");
    private static final MethodHandle TRY_BEGIN = Handles.of(MethodHandles.lookup(), NumbersSpans.class, "tryBegin");

    /** Null text with its length happens to fill a {@code long}. */
    private static final long NO_FAILURE = ByteBuffer.allocate(Long.BYTES)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putShort((short) TextLayout.nullBytes().length)
            .put(TextLayout.nullBytes())
            .getLong(0);

    /** Returns null if the spans are not of that kind. */
    static @Nullable NumbersSpans of(Outlet outlet, SpanWriter writer, Slots slots) {
        if (outlet.recorded().hasThreshold()
                || !slots.areNumbers()
                || slots.fieldD().bytes() != 0) {
            return null;
        }
        EventType type = outlet.recorded().type();
        return new NumbersSpans(
                outlet.rings().shortCut(),
                writer,
                NumbersEvent.of(
                        SpanPart.BEGIN.eventId(type),
                        Long.BYTES,
                        slots.fieldA().bytes(),
                        slots.fieldB().bytes(),
                        slots.fieldC().bytes()),
                SpanPart.END.eventId(type));
    }

    MethodHandle target(SpanSink sink, int directKinds, MethodHandle general) {
        MethodHandle tryBegin =
                MethodHandles.insertArguments(TRY_BEGIN, 0, this, sink, NumbersSink.CLAIM, NumbersSink.APPEND);
        return SPAN.bindTo(new Entrance(directKinds, tryBegin, general));
    }

    record Entrance(int directKinds, MethodHandle tryBegin, MethodHandle general) {
        @Nullable
        Span span(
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
            Span span = kinds == directKinds ? (OpenSpan) tryBegin.invokeExact(a, b, c) : null;
            return span != null
                    ? span
                    : (Span) general.invokeExact(kinds, a, b, c, d, objectA, objectB, objectC, objectD);
        }
    }

    @Nullable
    OpenSpan tryBegin(SpanSink sink, MethodHandle claim, MethodHandle append, long a, long b, long c) {
        RingWriter ring = null;
        OpenSpan published = null;
        try {
            OpenSpan span = new OpenSpan(sink, TraceId.NONE, null);
            ring = writer.isFlagged() ? (RingWriter) claim.invokeExact(rings, (int) begin.bytes()) : null;
            if (ring != null) {
                span.startNs = ring.eventTimeNs();
                append.invokeExact(ring, begin, span.id, a, b, c);
                published = span;
                ring.release();
            }
        } catch (Throwable failure) {
            if (ring != null) {
                ring.state = RingWriter.ABANDONED;
            }
        }
        return published;
    }

    boolean tryEnd(OpenSpan span) {
        RingWriter ring = null;
        boolean published = false;
        try {
            ring = rings.claim(RingWriter.THREE_LONGS_BYTES);
            if (ring != null) {
                ring.appendLongs(endId, span.id, span.durationUntil(ring.eventTimeNs()), NO_FAILURE);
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

package dev.ringmark.recorder;

import dev.ringmark.RequestContext;
import dev.ringmark.TraceId;
import dev.ringmark.format.LossCause;
import dev.ringmark.format.RecordedType;
import dev.ringmark.format.TextLayout;
import dev.ringmark.recorder.values.Slots;
import dev.ringmark.ring.RingSet;
import dev.ringmark.ring.RingWriter;
import dev.ringmark.ring.Utf8;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Writes the events of one id to one recording, or counts them as lost. This and what leads to it are records bound
 * into a call site's target, so the JIT compiler treats their components as constants and leaves only what is needed.
 */
record EventWriter(RingSet rings, int eventId, boolean declared, boolean withTraceId, boolean withStack, Slots slots) {
    /** In place of a time that the caller has read. */
    static final long NOW = -1;

    /**
     * Throws only if the stack is too full even to count a loss.
     *
     * @param traceId null for the current thread's
     */
    void write(
            long timeNs,
            @Nullable TraceId traceId,
            long a,
            long b,
            long c,
            long d,
            @Nullable Object textA,
            @Nullable Object textB,
            @Nullable Object textC,
            @Nullable Object textD) {
        RingWriter ring = null;
        boolean published = false;
        try {
            ring = claim(timeNs, traceId, slots.maxBytes(textA, textB, textC, textD));
            if (ring != null) {
                ByteBuffer out = ring.bytes();
                StringBuilder scratch = ring.scratch();
                int end = slots.fieldA().put(out, ring.fieldsOffset(), a, textA, scratch);
                end = slots.fieldB().put(out, end, b, textB, scratch);
                end = slots.fieldC().put(out, end, c, textC, scratch);
                ring.publish(slots.fieldD().put(out, end, d, textD, scratch));
                published = true;
                ring.release();
            }
        } catch (Throwable failure) {
            if (ring != null) {
                ring.state = RingWriter.ABANDONED;
            }
            if (!published) {
                rings.countLoss(LossCause.WRITER_FAILED);
            }
        }
    }

    /** As {@link RingSet#claim}, and writes the context. */
    @Nullable
    RingWriter claim(long timeNs, @Nullable TraceId traceId, int fieldBytes) {
        if (!declared) {
            rings.countLoss(LossCause.UNDECLARED);
            return null;
        }
        if (withTraceId || withStack) {
            return claimWithContext(timeNs, traceId, fieldBytes);
        }
        return rings.claim(timeNs == NOW ? rings.nowNs() : timeNs, eventId, fieldBytes);
    }

    private @Nullable RingWriter claimWithContext(long timeNs, @Nullable TraceId given, int fieldBytes) {
        TraceId traceId = !withTraceId ? null : given == null ? RequestContext.current() : given;
        String stack = withStack ? Stacks.capture() : null;
        int contextBytes = (traceId == null ? 0 : RecordedType.TRACE_ID_BYTES)
                + (stack == null ? 0 : Utf8.maxBytes(stack, TextLayout.MAX_BYTES) + 1);
        RingWriter ring = rings.claim(timeNs == NOW ? rings.nowNs() : timeNs, eventId, contextBytes + fieldBytes);
        if (ring == null) {
            return null;
        }
        try {
            ByteBuffer out = ring.bytes();
            int end = ring.fieldsOffset();
            if (traceId != null) {
                out.putLong(end, traceId.high()).putLong(end + Long.BYTES, traceId.low());
                end += RecordedType.TRACE_ID_BYTES;
            }
            if (stack != null) {
                end = Utf8.put(out, end, stack, TextLayout.MAX_BYTES);
                out.put(end++, (byte) 0);
            }
            ring.startFieldsAt(end);
            return ring;
        } catch (Throwable failure) {
            ring.state = RingWriter.ABANDONED;
            throw failure;
        }
    }
}

package dev.ringmark.recorder;

import dev.ringmark.format.EventType;
import dev.ringmark.format.LossCause;
import dev.ringmark.format.RecordedType;
import dev.ringmark.format.SpanPart;
import dev.ringmark.recorder.values.FieldEncoder;
import dev.ringmark.recorder.values.Slots;
import org.jspecify.annotations.Nullable;

/** Writes the spans of one definition to one recording: as two events each, or under a threshold as one or none. */
final class SpanWriter {
    private static final FieldEncoder LONG = new FieldEncoder(Long.BYTES);
    private static final Slots BEGIN = Slots.of(LONG, FieldEncoder.VARIABLE);
    private static final Slots END = Slots.of(LONG, LONG, FieldEncoder.VARIABLE);
    private static final Slots WHOLE = Slots.of(LONG, LONG, FieldEncoder.VARIABLE, FieldEncoder.VARIABLE);

    private final RecordedType recorded;
    private final @Nullable EventWriter begin;
    private final EventWriter end;
    private volatile boolean flagged;

    SpanWriter(Outlet outlet) {
        recorded = outlet.recorded();
        EventType type = recorded.type();
        if (recorded.hasThreshold()) {
            begin = null;
            end = outlet.writer(SpanPart.WHOLE.eventId(type), WHOLE);
        } else {
            begin = outlet.writer(SpanPart.BEGIN.eventId(type), BEGIN);
            end = outlet.writer(SpanPart.END.eventId(type), END);
        }
    }

    /** Whether the consumer has been told that the type has spans, which must come before their first event. */
    boolean isFlagged() {
        return flagged;
    }

    void flag() {
        if (!flagged && end.declared()) {
            end.rings().file().spanFlags().set(recorded.type());
            flagged = true;
        }
    }

    void begin(OpenSpan span) {
        if (begin != null) {
            begin.write(span.startNs, span.traceId, span.id, 0, 0, 0, null, span.values, null, null);
        }
    }

    void end(OpenSpan span, long nowNs, long durationNs, @Nullable String failure) {
        if (durationNs >= recorded.thresholdNs()) {
            end.write(nowNs, span.traceId, span.id, durationNs, 0, 0, null, null, failure, span.values);
        }
    }

    /** For a span that never began. Whether it would have reached a threshold is unknown, so it counts. */
    void countLoss(LossCause cause) {
        end.rings().countLoss(cause);
        if (begin != null) {
            begin.rings().countLoss(cause);
        }
    }
}

package dev.ringmark.recorder;

import dev.ringmark.filter.Trigger;
import dev.ringmark.format.EventType;
import dev.ringmark.format.LossCause;
import dev.ringmark.format.RecordedType;
import dev.ringmark.format.SpanPart;
import dev.ringmark.recorder.values.Encodable;
import dev.ringmark.recorder.values.FieldEncoder;
import dev.ringmark.recorder.values.Projection;
import dev.ringmark.recorder.values.Slots;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes the spans of one definition to one recording: as two events each, or under a threshold as one or none. */
final class SpanWriter {
    private static final FieldEncoder LONG = new FieldEncoder(Long.BYTES);
    private static final Slots BEGIN = Slots.of(LONG, FieldEncoder.VARIABLE);
    private static final Slots END = Slots.of(LONG, LONG, FieldEncoder.VARIABLE);
    private static final Slots WHOLE = Slots.of(LONG, LONG, FieldEncoder.VARIABLE, FieldEncoder.VARIABLE);

    /** What {@link #begin} decides, in the two bits that {@link #end} gets back. */
    static final int VERDICT_BITS = 2;

    private static final int KEPT = 0;
    private static final int SKIPPED = 1;
    private static final int REJECTED = 2;

    /** Fires at the end of a span that is longer than that and passes the test. */
    private record Watch(long overNs, MethodHandle test, TriggerBell bell) {}

    private final RecordedType recorded;
    private final Projection projection;
    private final @Nullable EventWriter begin;
    private final EventWriter end;
    private final @Nullable MethodHandle filter;
    private final @Nullable Throttle throttle;
    private final List<Watch> watches = new ArrayList<>();
    private volatile boolean flagged;

    SpanWriter(Outlet outlet, Carriage carriage) {
        recorded = outlet.recorded();
        projection = carriage.projectionFor(outlet);
        EventType type = recorded.type();
        if (recorded.hasThreshold()) {
            begin = null;
            end = outlet.writer(SpanPart.WHOLE.eventId(type), WHOLE);
        } else {
            begin = outlet.writer(SpanPart.BEGIN.eventId(type), BEGIN);
            end = outlet.writer(SpanPart.END.eventId(type), END);
        }
        Admission admission = outlet.admission();
        boolean filters = admission != null && admission.filter() != null;
        filter = admission != null && filters ? admission.bind(admission.filter(), carriage.payloadSource()) : null;
        throttle = admission == null ? null : admission.throttle();
        if (admission != null) {
            for (Trigger trigger : admission.triggers()) {
                watches.add(new Watch(
                        trigger.overNs(),
                        admission.bind(trigger.filter(), carriage.payloadSource()),
                        admission.bell()));
            }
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

    /** Returns its verdict. Both events of a span share one, so that sampling leaves no halves. */
    int begin(OpenSpan span, Object payload) {
        LossCause skip;
        Encodable values = null;
        try {
            if (filter != null && !passes(filter, payload)) {
                return REJECTED;
            }
            skip = begin == null || throttle == null ? null : throttle.skip(span.traceId);
            values = begin == null || skip != null ? null : projection.project(payload);
        } catch (Throwable failure) {
            skip = LossCause.WRITER_FAILED;
        }
        if (skip != null) {
            countLoss(skip);
            return SKIPPED;
        }
        if (begin != null) {
            begin.write(span.startNs, span.traceId, span.id, 0, 0, 0, null, values, null, null);
        }
        return KEPT;
    }

    void end(OpenSpan span, int verdict, long nowNs, long durationNs, @Nullable String failure) {
        if (verdict == KEPT && begin != null) {
            end.write(nowNs, span.traceId, span.id, durationNs, 0, 0, null, null, failure, null);
        } else if (verdict == KEPT && durationNs >= recorded.thresholdNs()) {
            writeWhole(span, nowNs, durationNs, failure);
        }
        if (verdict != REJECTED && !watches.isEmpty()) {
            watch(span, durationNs);
        }
    }

    /** For a span that never began. Whether it would have reached a threshold is unknown, so it counts. */
    void countLoss(LossCause cause) {
        end.rings().countLoss(cause);
        if (begin != null) {
            begin.rings().countLoss(cause);
        }
    }

    /** Throttled only now, so that the quick ones use up no part of a rate limit. */
    private void writeWhole(OpenSpan span, long nowNs, long durationNs, @Nullable String failure) {
        LossCause skip;
        Encodable values = null;
        try {
            skip = throttle == null ? null : throttle.skip(span.traceId);
            values = projection.project(Objects.requireNonNull(span.payload));
        } catch (Throwable noRoom) {
            skip = LossCause.WRITER_FAILED;
        }
        if (skip == null) {
            end.write(nowNs, span.traceId, span.id, durationNs, 0, 0, null, null, failure, values);
        } else {
            countLoss(skip);
        }
    }

    private void watch(OpenSpan span, long durationNs) {
        try {
            for (Watch watch : watches) {
                if (durationNs > watch.overNs() && passes(watch.test(), Objects.requireNonNull(span.payload))) {
                    watch.bell().ring();
                }
            }
        } catch (Throwable noRoom) {
            // The span is in the rings, and the service must not pay for a trigger.
        }
    }

    private static boolean passes(MethodHandle test, Object payload) throws Throwable {
        return (boolean) test.invokeExact(0L, 0L, 0L, 0L, payload, (Object) null, (Object) null, (Object) null);
    }
}

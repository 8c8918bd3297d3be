package dev.ringmark.recorder.writer;

import dev.ringmark.TraceId;
import dev.ringmark.filter.Filter;
import dev.ringmark.filter.Trigger;
import dev.ringmark.format.LossCause;
import dev.ringmark.format.RecordedType;
import dev.ringmark.ring.RingSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One recording, as the events of one type reach it.
 *
 * @param declared whether its catalog has the type. Without that one event would make a whole trace unreadable.
 * @param triggers those that watch the type
 */
public record RecordingTarget(
        RingSet rings,
        RecordedType recorded,
        boolean declared,
        boolean omitsFailure,
        @Nullable Filter filter,
        @Nullable Throttle throttle,
        List<Trigger> triggers,
        SnapshotTrigger snapshotTrigger) {
    /** The same recording, once the type is declared. It keeps the state of the rate limit. */
    public RecordingTarget asDeclared() {
        return new RecordingTarget(rings, recorded, true, omitsFailure, filter, throttle, triggers, snapshotTrigger);
    }

    /** Why the next event that passed the filter is not to be written, or null if it is. */
    @Nullable
    LossCause skip(@Nullable TraceId traceId) {
        LossCause cause = throttle == null ? null : throttle.skip(traceId);
        return cause == null && !declared ? LossCause.UNDECLARED : cause;
    }

    boolean maySkip() {
        return throttle != null || !declared;
    }

    /** Whether a span that never began would have reached a threshold is unknown, so it counts. */
    int eventsPerSpan() {
        return recorded.spanParts().size();
    }

    void countLoss(LossCause cause, int events) {
        for (int i = 0; i < events; i++) {
            rings.countLoss(cause);
        }
    }
}

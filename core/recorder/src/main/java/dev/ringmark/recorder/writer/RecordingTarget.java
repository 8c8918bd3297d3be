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
 * One recording's rings and options, as they apply to one event type.
 *
 * @param declared whether the catalog has the type. A single undeclared event would make the whole trace unreadable.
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

    /** Why the next event that passed the filter is dropped, or null if it is to be written. */
    @Nullable
    LossCause skip(@Nullable TraceId traceId) {
        LossCause cause = throttle == null ? null : throttle.skip(traceId);
        return cause == null && !declared ? LossCause.UNDECLARED : cause;
    }

    boolean maySkip() {
        return throttle != null || !declared;
    }

    /** The events that a dropped span counts as. It is assumed to have reached any threshold, since that is unknown. */
    int eventsPerSpan() {
        return recorded.spanParts().size();
    }

    void countLoss(LossCause cause, int events) {
        for (int i = 0; i < events; i++) {
            rings.countLoss(cause);
        }
    }
}

package dev.ringmark.analysis.export;

import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.FieldValue;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Draws an arrow to each executor's task, from the thread that submitted it. */
final class Handoffs {
    private static final String TASK = "executor:task";
    private static final String SUBMIT = "executor:submit";
    private static final byte[] NO_ARGUMENTS = {};

    record Handoff(Track submitter, long queuedNs) {}

    private final TimelineEncoder encoder;
    private final Tracks tracks;
    private final FieldValue submitterId = new FieldValue("submitter_tid");
    private final FieldValue queuedNs = new FieldValue("queued_ns");
    private long arrows;

    Handoffs(TimelineEncoder encoder, Tracks tracks) {
        this.encoder = encoder;
        this.tracks = tracks;
    }

    /** Null unless the event begins a task whose submitter is known. */
    @Nullable
    Handoff read(EventCursor event) throws IOException {
        boolean isKnown = event.definition().name().equals(TASK)
                && submitterId.read(event) == FieldValue.Kind.SIGNED
                && submitterId.integer() > 0
                && queuedNs.read(event) == FieldValue.Kind.SIGNED;
        return isKnown
                ? new Handoff(tracks.ofOtherThread(event, submitterId.integer(), null), queuedNs.integer())
                : null;
    }

    /**
     * Writes the start of the arrow, and returns its end for the task's slice. Viewers tie arrows only to slices, and the
     * submitter may have none at that time, so it gets one of no duration.
     */
    Slice.@Nullable Flow submit(@Nullable Handoff handoff, long taskStartNs) throws IOException {
        if (handoff == null) {
            return null;
        }
        long timeNs = Math.max(0, taskStartNs - Math.max(1, handoff.queuedNs()));
        long id = ++arrows;
        encoder.slice(new Slice(
                handoff.submitter(),
                SUBMIT,
                timeNs,
                timeNs,
                Slice.Row.THREAD,
                NO_ARGUMENTS,
                NO_ARGUMENTS,
                new Slice.Flow(id, true)));
        return new Slice.Flow(id, false);
    }
}

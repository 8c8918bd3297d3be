package dev.ringmark.analysis.export;

import dev.ringmark.analysis.events.RemoteCall;
import dev.ringmark.analysis.spans.AnsweredCalls;
import dev.ringmark.analysis.spans.CallMatching;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.FieldValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/**
 * Draws arrows to executors' tasks from their submitters, and from calls to the requests that answered them. Viewers
 * tie arrows only to slices, so an end that has none at hand gets one of no duration.
 */
final class Arrows {
    private static final String TASK = "executor:task";
    private static final String SUBMIT = "executor:submit";
    private static final byte[] NO_ARGUMENTS = {};

    record Handoff(Track submitter, long queuedNs) {}

    private record Start(Track track, long timeNs) {}

    private final TimelineEncoder encoder;
    private final Tracks tracks;
    private final FieldValue submitterId = new FieldValue("submitter_tid");
    private final FieldValue queuedNs = new FieldValue("queued_ns");
    private final AnsweredCalls<Start> calls = new AnsweredCalls<>(this::writeCall);
    private long arrows;

    Arrows(TimelineEncoder encoder, Tracks tracks) {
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

    /** Writes the start of the arrow, and returns its end for the task's slice. */
    Slice.@Nullable Flow submit(@Nullable Handoff handoff, long taskStartNs) throws IOException {
        if (handoff == null) {
            return null;
        }
        long timeNs = Math.max(0, taskStartNs - Math.max(1, handoff.queuedNs()));
        long id = ++arrows;
        writeEnd(handoff.submitter(), SUBMIT, timeNs, new Slice.Flow(id, true));
        return new Slice.Flow(id, false);
    }

    /** Takes an ended call or request, whose arrow is written later. May throw {@link UncheckedIOException}. */
    void addCall(EventCursor end, RemoteCall call, Track track, long startNs) {
        calls.add(CallMatching.Side.endedAt(end, new Start(track, startNs), call));
    }

    void finish() {
        calls.finish();
    }

    private void writeCall(Start client, Start server) {
        long id = ++arrows;
        try {
            writeEnd(client.track(), "call:send", client.timeNs(), new Slice.Flow(id, true));
            // Another host's clock may be behind.
            long receivedNs = Math.max(server.timeNs(), client.timeNs() + 1);
            writeEnd(server.track(), "call:receive", receivedNs, new Slice.Flow(id, false));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void writeEnd(Track track, String name, long timeNs, Slice.Flow flow) throws IOException {
        encoder.slice(new Slice(track, name, timeNs, timeNs, Slice.Row.THREAD, NO_ARGUMENTS, NO_ARGUMENTS, flow));
    }
}

package dev.ringmark.analysis.export;

import dev.ringmark.analysis.states.ThreadStates;
import dev.ringmark.analysis.text.Labels;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Locale;

/** Writes each thread's states on a row below its spans. */
final class StateRows {
    private static final byte[] NO_ARGUMENTS = {};

    private final TimelineEncoder encoder;
    private final Tracks tracks;
    private final long originNs;

    StateRows(TimelineEncoder encoder, Tracks tracks, long originNs) {
        this.encoder = encoder;
        this.tracks = tracks;
        this.originNs = originNs;
    }

    /** Throws {@link UncheckedIOException}. */
    void add(ThreadStates.Interval interval) {
        try {
            Tracks.Named thread = tracks.ofSwitched(interval.process(), interval.threadId(), interval.fromNs());
            Track track = thread.track();
            if (track.statesEndNs == Track.NO_STATES) {
                encoder.stateRow(track, Labels.thread(track.tid(), thread.name()));
            } else if (track.statesEndNs < interval.fromNs()) {
                write(track, "unknown", track.statesEndNs, interval.fromNs());
            }
            write(track, interval.state().name().toLowerCase(Locale.ROOT), interval.fromNs(), interval.toNs());
            track.statesEndNs = interval.toNs();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void write(Track track, String name, long fromNs, long toNs) throws IOException {
        encoder.slice(new Slice(
                track,
                name,
                Math.max(0, fromNs - originNs),
                Math.max(0, toNs - originNs),
                Slice.Row.STATES,
                NO_ARGUMENTS,
                NO_ARGUMENTS,
                null));
    }
}

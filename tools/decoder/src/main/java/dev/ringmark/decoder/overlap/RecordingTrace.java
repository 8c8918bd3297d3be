package dev.ringmark.decoder.overlap;

import dev.ringmark.decoder.files.StreamFile;
import dev.ringmark.decoder.layout.TraceLayout;
import dev.ringmark.decoder.streams.DecodingContext;
import dev.ringmark.decoder.streams.StoredTrace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A stored chunk, snapshot or cut, among the other traces of its recording. */
final class RecordingTrace {
    final StoredRecording recording;
    final Provenance provenance;

    /** By the index of a stream, the ranges of its events that another trace gives. */
    final Map<Integer, List<EventRange>> repeated = new HashMap<>();

    private final StoredTrace stored;
    private final DecodingContext decoding;
    private @Nullable Map<Integer, EventRange> ranges;
    private long lastCycles = Long.MIN_VALUE;

    RecordingTrace(StoredRecording recording, StoredTrace stored, Provenance provenance, DecodingContext decoding) {
        this.recording = recording;
        this.stored = stored;
        this.provenance = provenance;
        this.decoding = decoding;
    }

    /** Null if the trace can no longer be read, which the cursor reports in its turn. */
    @Nullable
    TraceSurvey survey() {
        TraceLayout layout = stored.layout(decoding, reportedInItsTurn -> {});
        List<StreamFile> streams = new ArrayList<>();
        for (int i = 0; i < stored.files().streams(); i++) {
            streams.add(stored.files().stream(i));
        }
        return layout == null ? null : new TraceSurvey(decoding, layout, streams);
    }

    /** By the index of each stream that has events. */
    Map<Integer, EventRange> ranges() {
        if (ranges != null) {
            return ranges;
        }
        Map<Integer, EventRange> found = new HashMap<>();
        TraceSurvey survey = survey();
        for (int i = 0; survey != null && i < survey.streams().size(); i++) {
            EventRange range = survey.rangeOf(survey.streams().get(i));
            if (range != null) {
                found.put(i, range);
                lastCycles = Math.max(lastCycles, range.last().cycles());
            }
        }
        ranges = found;
        return found;
    }

    /** The time of its last event. */
    long lastCycles() {
        return ranges().isEmpty() ? Long.MIN_VALUE : lastCycles;
    }

    /** Whether its ranges say for certain which of the recording's events it holds. */
    boolean isTrusted() {
        return provenance.complete && provenance.recording != null;
    }
}

package dev.ringmark.decoder.overlap;

import dev.ringmark.decoder.files.StreamFile;
import dev.ringmark.decoder.layout.TraceLayout;
import dev.ringmark.decoder.streams.DecodingContext;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Groups followed traces by recording. */
public final class LiveOverlaps {
    /** Past this, the recording that has gone longest without a new snapshot or copy is forgotten. */
    private static final int MAX_RECORDINGS = 4096;

    private final DecodingContext decoding;
    private final RecordingKeys keys = new RecordingKeys();
    private final Map<String, LiveRecording> leastRecentFirst = new LinkedHashMap<>(16, 0.75f, true);
    private final Set<OverwriteCounter> withNewSnapshots = new HashSet<>();

    public LiveOverlaps(DecodingContext decoding) {
        this.decoding = decoding;
    }

    /**
     * Adds a snapshot, a cut, or the first of the chunks in one directory. Returns null for another tracer's trace.
     *
     * @param skipped whether it was there before the follower
     */
    public @Nullable LiveSource add(Path directory, TraceLayout layout, List<StreamFile> streams, boolean skipped) {
        if (layout.identity == null) {
            return null;
        }
        Provenance provenance = new Provenance(directory, layout.identity);
        LiveRecording recording = recordingOf(provenance);
        if (provenance.mayBeSnapshot()) {
            OverwriteCounter overwrites = recording.losses.overwrites;
            if (skipped) {
                // Only the last of them is counted, and only once another follows.
                overwrites.keepLatest();
            } else {
                withNewSnapshots.add(overwrites);
            }
            overwrites.add(provenance.directory, () -> new TraceSurvey(decoding, layout, streams));
        }
        return new LiveSource(recording, provenance);
    }

    /** Call it after each search, since retention may delete a snapshot before the next one needs its counts. */
    public void countNewSnapshots() {
        for (OverwriteCounter overwrites : withNewSnapshots) {
            overwrites.countWaiting();
            overwrites.keepLatest();
        }
        withNewSnapshots.clear();
    }

    private LiveRecording recordingOf(Provenance trace) {
        keys.learn(trace);
        LiveRecording recording = leastRecentFirst.computeIfAbsent(keys.keyOf(trace), key -> new LiveRecording());
        if (leastRecentFirst.size() > MAX_RECORDINGS) {
            String oldest = leastRecentFirst.keySet().iterator().next();
            leastRecentFirst.remove(oldest);
            keys.forget(oldest);
        }
        return recording;
    }
}

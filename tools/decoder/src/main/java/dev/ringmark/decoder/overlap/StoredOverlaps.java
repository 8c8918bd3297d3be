package dev.ringmark.decoder.overlap;

import dev.ringmark.decoder.layout.TraceIdentity;
import dev.ringmark.decoder.streams.DecodingContext;
import dev.ringmark.decoder.streams.RepeatFilter;
import dev.ringmark.decoder.streams.StoredTrace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Groups a cursor's stored traces by recording. The chunks of a plain recording get no filter, and cost nothing more. */
public final class StoredOverlaps {
    /** How to read each stream of one trace, by its index. */
    public interface TraceFilters {
        /** All its events before this time are repeats. */
        long repeatsUntilNs(int stream);

        RepeatFilter of(int stream);
    }

    private record Found(StoredTrace trace, TraceIdentity identity, long firstNs) {}

    private final DecodingContext decoding;
    private final List<Found> ungrouped = new ArrayList<>();
    private final Map<String, StoredRecording> byKey = new LinkedHashMap<>();
    private final Map<Path, RecordingTrace> byDirectory = new HashMap<>();

    public StoredOverlaps(DecodingContext decoding) {
        this.decoding = decoding;
    }

    /** All traces must be added before any other call. */
    public void add(StoredTrace trace, TraceIdentity identity, long firstNs) {
        ungrouped.add(new Found(trace, identity, firstNs));
    }

    /** Null if no other trace can hold what this one does. */
    public @Nullable TraceFilters filtersOf(StoredTrace trace) {
        if (ungrouped.size() == 1 && decoding.excluded.byRecording.isEmpty()) {
            return null;
        }
        group();
        RecordingTrace found = byDirectory.get(trace.files().directory());
        return found == null ? null : found.recording.filtersOf(found);
    }

    public Coverage coverage() {
        group();
        Coverage coverage = new Coverage();
        byKey.forEach((key, recording) -> coverage.byRecording.put(key, recording.coverage()));
        return coverage;
    }

    private void group() {
        if (ungrouped.isEmpty()) {
            return;
        }
        Map<String, RecordingCoverage> excluded = decoding.excluded.byRecording;
        RecordingKeys keys = new RecordingKeys();
        List<Provenance> provenances = new ArrayList<>();
        for (Found found : ungrouped) {
            Provenance provenance = new Provenance(found.trace().files().directory(), found.identity());
            provenances.add(provenance);
            keys.learn(provenance);
        }
        for (Map.Entry<String, RecordingCoverage> earlier : excluded.entrySet()) {
            earlier.getValue().clockKeys.forEach(clock -> keys.learn(earlier.getKey(), clock));
        }
        for (int i = 0; i < ungrouped.size(); i++) {
            Found found = ungrouped.get(i);
            StoredRecording recording = byKey.computeIfAbsent(
                    keys.keyOf(provenances.get(i)), key -> new StoredRecording(excluded.get(key)));
            RecordingTrace trace = new RecordingTrace(recording, found.trace(), provenances.get(i), decoding);
            recording.add(trace, found.firstNs());
            byDirectory.put(found.trace().files().directory(), trace);
        }
        ungrouped.clear();
    }
}

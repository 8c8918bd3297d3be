package dev.ringmark.decoder.overlap;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Gives the traces of one recording the same key, guessing it for those that do not name their recording. */
final class RecordingKeys {
    private final Set<String> known = new HashSet<>();
    private final Map<String, String> byClock = new HashMap<>();

    void learn(String recording, String clockKey) {
        known.add(recording);
        byClock.putIfAbsent(clockKey, recording);
    }

    void learn(Provenance trace) {
        if (trace.recording != null) {
            learn(trace.recording, trace.clockKey());
        }
    }

    void forget(String recording) {
        known.remove(recording);
        byClock.values().removeIf(recording::equals);
    }

    String keyOf(Provenance trace) {
        if (trace.recording != null) {
            return trace.recording;
        }
        return known.contains(trace.keyAsChunk())
                ? trace.keyAsChunk()
                : byClock.getOrDefault(trace.clockKey(), trace.clockKey());
    }
}

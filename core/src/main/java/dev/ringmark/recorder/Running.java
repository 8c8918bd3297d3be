package dev.ringmark.recorder;

import dev.ringmark.ring.RingFile;
import dev.ringmark.rundir.RecordingOptions;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The recordings that writers are adding to, whoever drains them. Guarded by {@link Control}. */
final class Running {
    /** A span notes each recording's verdict in one {@code int}. */
    static final int MAX_RECORDINGS = Integer.SIZE / SpanWriter.VERDICT_BITS;

    private final Registry registry;
    private final StateDumps stateDumps;
    private final SwitchRehearsal switches = new SwitchRehearsal();

    /** With the last request for a state dump that each has been given. */
    private final Map<RingRecording, Long> recordings = new LinkedHashMap<>();

    Running(Registry registry, StateDumps stateDumps) {
        this.registry = registry;
        this.stateDumps = stateDumps;
    }

    List<RingRecording> all() {
        return List.copyOf(recordings.keySet());
    }

    boolean isEmpty() {
        return recordings.isEmpty();
    }

    /** Does what may fail before any rings exist. */
    void prepare(RecordingOptions options) throws IOException {
        if (recordings.size() == MAX_RECORDINGS) {
            throw new IOException("this process has reached the limit of " + MAX_RECORDINGS + " recordings");
        }
        Rehearsal.runOnce();
        if (options.events().stacks() != null) {
            var unused = Stacks.capture();
        }
    }

    void switchOn(RingRecording recording) {
        recordings.put(recording, 0L);
        recording.files().rings().publishHasStateDumps(stateDumps.hasAny());
        registry.add(recording);
    }

    void switchOff(RingRecording recording) {
        if (recordings.remove(recording) != null) {
            registry.remove(recording);
            recording.rings().close();
            recording.stopTendingClock();
        }
    }

    /** Without closing the rings, since touching a file that somebody has cut short is a fault. */
    private void dropIfDamaged(RingRecording recording) {
        try {
            recording.files().checkWhole();
        } catch (IOException reportedByItsConsumer) {
            recordings.remove(recording);
            registry.remove(recording);
            recording.stopTendingClock();
        }
    }

    void dumpStateSoon() {
        if (stateDumps.hasAny()) {
            stateDumps.runAllSoon(() -> {});
        }
    }

    boolean has(RingRecording recording) {
        return recordings.containsKey(recording);
    }

    void tick() {
        for (RingRecording recording : all()) {
            dropIfDamaged(recording);
        }
        for (Map.Entry<RingRecording, Long> entry : recordings.entrySet()) {
            RingRecording recording = entry.getKey();
            RingFile rings = recording.files().rings();
            recording.tendClock();
            recording.rings().flush();
            registry.retryDeclarations(recording);
            rings.publishHasStateDumps(stateDumps.hasAny());
            switches.tick(recording.rings(), recording.files().info().overwrites(), recording.newPackets());
            long request = rings.stateDumps().latest();
            if (entry.setValue(request) != request) {
                stateDumps.runAllSoon(() -> rings.stateDumps().serve(request));
            }
        }
    }
}

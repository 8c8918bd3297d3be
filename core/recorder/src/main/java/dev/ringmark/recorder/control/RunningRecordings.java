package dev.ringmark.recorder.control;

import dev.ringmark.options.RecordingOptions;
import dev.ringmark.recorder.host.StderrMessages;
import dev.ringmark.recorder.registry.RecordingSources;
import dev.ringmark.recorder.registry.Registry;
import dev.ringmark.recorder.registry.RingRecording;
import dev.ringmark.recorder.registry.StateDumps;
import dev.ringmark.recorder.registry.WriterPreloader;
import dev.ringmark.recorder.source.Source;
import dev.ringmark.recorder.source.SourceFactory;
import dev.ringmark.recorder.writer.StackTraces;
import dev.ringmark.ring.RingFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The recordings that writers are adding to, whoever drains them. Guarded by {@link RecordingControl}. */
final class RunningRecordings {
    /** Each recording has its own rings, and adds latency to every event that it selects. */
    static final int MAX_RECORDINGS = 16;

    private final Registry registry;
    private final StateDumps stateDumps;
    private final List<SourceFactory> factories;
    private final StderrMessages messages;

    /** Maps each recording to the number of the last state dump request that was dispatched for it. */
    private final Map<RingRecording, Long> recordings = new LinkedHashMap<>();

    /** Only recordings that have sources have an entry. */
    private final Map<RingRecording, RecordingSources> sources = new HashMap<>();

    RunningRecordings(
            Registry registry, StateDumps stateDumps, List<SourceFactory> factories, StderrMessages messages) {
        this.factories = factories;
        this.messages = messages;
        this.registry = registry;
        this.stateDumps = stateDumps;
    }

    List<RingRecording> all() {
        return List.copyOf(recordings.keySet());
    }

    boolean isEmpty() {
        return recordings.isEmpty();
    }

    /** Does what may fail before any rings exist, and returns what {@link #switchOn} is to start. */
    List<Source> prepare(RecordingOptions options) throws IOException {
        if (recordings.size() == MAX_RECORDINGS) {
            throw new IOException("this process has reached the limit of " + MAX_RECORDINGS + " recordings");
        }
        WriterPreloader.runOnce();
        if (options.events().stacks() != null) {
            var unused = StackTraces.capture();
        }
        List<Source> prepared = new ArrayList<>();
        for (SourceFactory factory : factories) {
            Source source = factory.prepare(options);
            if (source != null) {
                prepared.add(source);
            }
        }
        return prepared;
    }

    void switchOn(RingRecording recording, List<Source> prepared) {
        recordings.put(recording, 0L);
        recording.files().rings().publishHasStateDumps(stateDumps.hasAny());
        registry.add(recording);
        if (!prepared.isEmpty()) {
            RecordingSources started = new RecordingSources(prepared, recording, registry, messages);
            sources.put(recording, started);
            started.start();
        }
    }

    boolean hasSources() {
        return !sources.isEmpty();
    }

    /** Called at JVM exit, where the rings may stay open. */
    void stopAllSources() {
        for (RecordingSources ofOne : sources.values()) {
            ofOne.stop(true);
        }
        sources.clear();
    }

    private void stopSources(RingRecording recording) {
        RecordingSources stopping = sources.remove(recording);
        if (stopping != null) {
            stopping.stop(false);
        }
    }

    void switchOff(RingRecording recording) {
        if (recordings.remove(recording) != null) {
            stopSources(recording);
            registry.remove(recording);
            recording.rings().close();
        }
    }

    /** Does not close the rings, since touching the mapping of a truncated file raises SIGBUS. */
    private void dropIfDamaged(RingRecording recording) {
        try {
            recording.files().checkIntact();
        } catch (IOException reportedByItsConsumer) {
            recordings.remove(recording);
            registry.remove(recording);
            stopSources(recording);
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
        for (RecordingSources ofOne : sources.values()) {
            ofOne.tick();
        }
        for (Map.Entry<RingRecording, Long> entry : recordings.entrySet()) {
            RingRecording recording = entry.getKey();
            RingFile rings = recording.files().rings();
            recording.tick();
            recording.rings().flush();
            registry.retryDeclarations(recording);
            rings.publishHasStateDumps(stateDumps.hasAny());
            long request = rings.stateDumps().latest();
            if (entry.setValue(request) != request) {
                stateDumps.runAllSoon(() -> rings.stateDumps().serve(request));
            }
        }
    }
}

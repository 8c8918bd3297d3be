package dev.ringmark.recorder.registry;

import dev.ringmark.format.LossCause;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.recorder.host.StderrMessages;
import dev.ringmark.recorder.source.Source;
import dev.ringmark.recorder.source.SourceTarget;
import dev.ringmark.ring.KeptHistory;
import dev.ringmark.rundir.Drainer;
import dev.ringmark.rundir.ServiceNote;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs the sources of one recording, and is their view of it. Starting, ticking and stopping are guarded by
 * {@code RecordingControl}.
 */
public final class RecordingSources implements SourceTarget {
    /** The recording that the current thread is defining events for, since {@code define} has no such parameter. */
    private static final ThreadLocal<RingRecording> DEFINING = new ThreadLocal<>();

    private final List<Source> running;
    private final RingRecording recording;
    private final Registry registry;
    private final StderrMessages messages;

    /** Guarded by this. */
    private final Map<Source, Long> writtenUntilNs = new HashMap<>();

    /** Guarded by this. */
    private final HistoryWatch history;

    public RecordingSources(List<Source> sources, RingRecording recording, Registry registry, StderrMessages messages) {
        running = new ArrayList<>(sources);
        this.recording = recording;
        this.registry = registry;
        this.messages = messages;
        history = new HistoryWatch(
                recording.files().rings(), recording.options().storage().whenFull());
    }

    /** Null unless a source is defining something on this thread. */
    static @Nullable RingRecording owner() {
        return DEFINING.get();
    }

    public void start() {
        running.forEach(source -> guarded(() -> source.start(this)));
    }

    public void tick() {
        running.forEach(source -> guarded(source::tick));
    }

    /** Stops them in reverse order, so that probes are removed before any source that is slow to stop. */
    public void stop(boolean exiting) {
        while (!running.isEmpty()) {
            Source source = running.remove(running.size() - 1);
            guarded(() -> source.stop(exiting));
            guarded(() -> reportWrittenUntil(source, Long.MAX_VALUE));
        }
    }

    @Override
    public <T> T define(Supplier<T> definition) {
        DEFINING.set(recording);
        try {
            return definition.get();
        } finally {
            DEFINING.remove();
        }
    }

    @Override
    public long nowNs() {
        return recording.rings().clock().nowNs();
    }

    @Override
    public synchronized void reportWrittenUntil(Source source, long timeNs) {
        writtenUntilNs.put(source, timeNs);
        recording.files().rings().publishWrittenUntil(Collections.min(writtenUntilNs.values()));
    }

    @Override
    public synchronized KeptHistory keptHistory() {
        return history.look(nowNs());
    }

    @Override
    public long bufferBytes() {
        return recording.files().rings().plan().fileBytes();
    }

    @Override
    public long epochOffsetNs() {
        return recording.files().info().origin().epochOffsetNs();
    }

    @Override
    public void note(ServiceNote note) {
        boolean hasNoCommand = recording.files().info().drainer() == Drainer.SERVICE;
        if (registry.note(recording, note)
                && hasNoCommand
                && note.kind() == ServiceNote.Kind.WARNING
                && !note.text().isEmpty()) {
            messages.addOnce(note.text());
        }
    }

    @Override
    public void countLoss() {
        recording.rings().countLoss(LossCause.WRITER_FAILED);
    }

    private void guarded(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | LinkageError | VirtualMachineError e) {
            note("failure", "the agent failed, so events may be missing: " + PrivateFiles.describe(e));
        }
    }
}

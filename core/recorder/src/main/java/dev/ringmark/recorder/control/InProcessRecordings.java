package dev.ringmark.recorder.control;

import dev.ringmark.consumer.Consumers;
import dev.ringmark.consumer.Recovery;
import dev.ringmark.consumer.Summary;
import dev.ringmark.consumer.output.OutputDirectory;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.recorder.host.StderrMessages;
import dev.ringmark.recorder.registry.RingRecording;
import dev.ringmark.recorder.source.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The recordings that threads of this process consume. Guarded by {@link RecordingControl}, which is {@code lock}. */
final class InProcessRecordings {
    private final Object lock;
    private final InstanceRegistration registration;
    private final RunningRecordings running;
    private final StderrMessages messages;
    private final Runnable onEnd;
    private final Consumers consumers;
    private final Map<RingRecording, InProcessRecording> started = new LinkedHashMap<>();

    InProcessRecordings(
            Object lock,
            InstanceRegistration registration,
            RunningRecordings running,
            StderrMessages messages,
            Runnable onEnd) {
        this.lock = lock;
        this.registration = registration;
        this.running = running;
        this.messages = messages;
        this.onEnd = onEnd;
        consumers = new Consumers(messages::add, snapshot -> {});
    }

    List<InProcessRecording> all() {
        return List.copyOf(started.values());
    }

    /** Null for a recording that another process consumes. */
    @Nullable
    InProcessRecording find(RingRecording recording) {
        return started.get(recording);
    }

    InProcessRecording start(String name, Path output, RecordingOptions options) throws IOException {
        if (options.kernel() != null) {
            throw new IOException("a service that records itself cannot have the option kernel, since another process"
                    + " must read the kernel's events; use 'ringmark record' or 'ringmark start'");
        }
        if (options.storage().compresses()) {
            throw new IOException("a service that records itself cannot have the option compress, since only the tools"
                    + " have zstd; use 'ringmark record' or 'ringmark start'");
        }
        List<Source> sources = running.prepare(options);
        OutputDirectory.prepare(output);
        RingRecording recording = registration.allocateOwn(name, output, options);
        repairEarlierTraces(output);
        Consumers.Attached consumer = attach(recording, output);
        InProcessRecording own = new InProcessRecording(consumer, messages, () -> finish(recording, consumer));
        started.put(recording, own);
        running.switchOn(recording, sources);
        return own;
    }

    private Consumers.Attached attach(RingRecording recording, Path output) throws IOException {
        try {
            Consumers.Attached consumer = consumers.attach(recording.files(), output);
            if (consumer == null) {
                throw new IOException(
                        "another process has claimed " + recording.files().path());
            }
            return consumer;
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            recording.rings().close();
            recording.files().remove();
            consumers.retireIfIdle();
            throw new IOException("cannot start a trace in " + output + ": " + PrivateFiles.describe(e), e);
        }
    }

    /** Repairs the traces of earlier runs whose rings were lost with their container. */
    private void repairEarlierTraces(Path output) {
        try {
            Recovery.repairTraces(output);
        } catch (IOException e) {
            messages.add("cannot repair an earlier trace: " + PrivateFiles.describe(e));
        }
    }

    /** Does its disk I/O outside the lock. */
    private Summary finish(RingRecording recording, Consumers.Attached consumer) {
        try {
            synchronized (lock) {
                running.switchOff(recording);
            }
            return consumer.finish();
        } finally {
            synchronized (lock) {
                started.remove(recording);
                consumers.retireIfIdle();
                onEnd.run();
            }
        }
    }
}

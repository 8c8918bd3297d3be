package dev.ringmark.daemon.kernel;

import dev.ringmark.options.KernelSource;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.ring.KernelReading;
import dev.ringmark.rundir.RecordingFiles;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Adds the kernel's events to the recordings that this process consumes and that ask for them. */
public final class KernelReaders {
    private record Key(String recording, String process) {}

    private final Consumer<String> warnings;
    private final Consumer<String> failures;
    private final Map<RecordingFiles, ProcessReader> readers = new ConcurrentHashMap<>();

    /** Both are called on any thread; {@code failures} when a recording goes on without the kernel's events. */
    public KernelReaders(Consumer<String> warnings, Consumer<String> failures) {
        this.warnings = warnings;
        this.failures = failures;
    }

    /** Call it with the recording's consumer lock, and for one instance of a request at a time. */
    public void start(RecordingFiles files) {
        KernelSource kind = files.info().options().kernel();
        if (kind == null
                || files.rings().plan().kernelRings() == 0
                || files.rings().isClosed()) {
            return;
        }
        String subject = "process " + files.info().origin().pid();
        boolean takesOver = files.rings().kernelReading() != KernelReading.NOT_YET;
        try {
            if (!joinSibling(files) && !startReader(files, kind, subject)) {
                files.rings().publishKernelReading(KernelReading.ENDED);
            } else if (takesOver) {
                warnings.accept(subject + ": its trace lacks the kernel's events of the time without a consumer");
            }
        } catch (IOException e) {
            refuse(files, "cannot record the kernel's events of " + subject + ": " + PrivateFiles.describe(e));
        }
    }

    /** Puts the last events in the rings. Call it before those are finished or left. */
    public void stop(RecordingFiles files) {
        ProcessReader reader = readers.remove(files);
        if (reader != null) {
            reader.remove(files);
        }
    }

    private boolean joinSibling(RecordingFiles files) {
        for (Map.Entry<RecordingFiles, ProcessReader> other : readers.entrySet()) {
            if (keyOf(other.getKey()).equals(keyOf(files)) && other.getValue().add(files)) {
                readers.put(files, other.getValue());
                return true;
            }
        }
        return false;
    }

    /** Returns false if the process has ended. */
    private boolean startReader(RecordingFiles files, KernelSource kind, String subject) throws IOException {
        TargetProcess process = TargetProcess.find(files.info().origin().process());
        if (process == null) {
            return false;
        }
        ProcessReader reader = new ProcessReader(
                process,
                kind,
                warning -> warnings.accept(subject + ": " + warning),
                failure -> failures.accept("the kernel's events of " + subject + " end here: " + failure));
        readers.put(files, reader);
        return reader.add(files);
    }

    private void refuse(RecordingFiles files, String message) {
        failures.accept(message);
        try {
            files.directory().saveKernelError(message);
        } catch (IOException noRoom) {
            // The listener has it.
        }
        files.rings().publishKernelReading(KernelReading.ENDED);
    }

    private static Key keyOf(RecordingFiles files) {
        return new Key(files.directory().id(), files.info().origin().process());
    }
}

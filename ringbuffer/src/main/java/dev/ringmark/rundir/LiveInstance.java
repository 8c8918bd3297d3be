package dev.ringmark.rundir;

import dev.ringmark.ring.RingPlan;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/** This process's own instance directory. The lock that it holds there ends with the process, however that ends. */
public final class LiveInstance {
    private final InstanceDirectory directory;
    private final FileLocks.Held alive;
    private final ErrorLog errors;

    private LiveInstance(InstanceDirectory directory, FileLocks.Held alive) {
        this.directory = directory;
        this.alive = alive;
        errors = directory.errors();
    }

    /** The directory gets its name only once it is locked, so that nobody takes a starting instance for dead. */
    static LiveInstance create(Path path, InstanceInfo info) throws IOException {
        Path draft = PrivateFiles.createDirectory(PrivateFiles.draftOf(path));
        FileLocks.Held alive = null;
        try {
            alive = FileLocks.hold(draft.resolve(InstanceDirectory.ALIVE), 0);
            if (alive == null) {
                throw new IOException(draft + " is locked by another process");
            }
            PrivateFiles.replace(
                    draft.resolve(InstanceDirectory.INFO), info.toEntry().toText());
            Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
            return new LiveInstance(new InstanceDirectory(path), alive);
        } catch (IOException e) {
            if (alive != null) {
                alive.close();
            }
            PrivateFiles.deleteTree(draft);
            throw e;
        }
    }

    /** Takes up the directory again, of which somebody has deleted the lock file but not everything. */
    public LiveInstance restore(InstanceInfo info) throws IOException {
        Path file = directory.path().resolve(InstanceDirectory.ALIVE);
        FileLocks.Held again = FileLocks.hold(PrivateFiles.draftOf(file), 0);
        if (again == null) {
            throw new IOException(directory.path() + " is locked by another process");
        }
        try {
            PrivateFiles.replace(
                    directory.path().resolve(InstanceDirectory.INFO),
                    info.toEntry().toText());
            Files.move(PrivateFiles.draftOf(file), file, StandardCopyOption.ATOMIC_MOVE);
            return new LiveInstance(directory, again);
        } catch (IOException e) {
            again.close();
            throw e;
        }
    }

    public InstanceDirectory directory() {
        return directory;
    }

    public ErrorLog errors() {
        return errors;
    }

    /** False if somebody has cleaned the run directory. */
    public boolean exists() {
        return Files.exists(directory.path().resolve(InstanceDirectory.ALIVE));
    }

    public RecordingFiles createRecording(String id, RecordingInfo info, RingPlan plan, long startTimeNs)
            throws IOException {
        RecordingFiles files = RecordingFiles.create(directory.recording(id), info, plan, startTimeNs);
        // Consumers watch the directory above.
        File instances = directory.path().toFile().getParentFile();
        var unused = instances.setLastModified(System.currentTimeMillis());
        return files;
    }

    public void refuse(String requestId, String reason) throws IOException {
        PrivateFiles.replace(directory.path().resolve(InstanceDirectory.REFUSAL_PREFIX + requestId), reason);
    }

    public void listEvents(String requestId, List<DefinedEvent> events) throws IOException {
        PrivateFiles.replace(
                directory.path().resolve(InstanceDirectory.EVENTS_PREFIX + requestId), DefinedEvent.toText(events));
    }

    /** Deletes the refusal or the list with which it answered a request that is gone. */
    public void forget(String requestId) throws IOException {
        Files.deleteIfExists(directory.path().resolve(InstanceDirectory.REFUSAL_PREFIX + requestId));
        Files.deleteIfExists(directory.path().resolve(InstanceDirectory.EVENTS_PREFIX + requestId));
    }

    /** Leaves the run directory unless a recording still waits for its consumer, and says whether it has. */
    public boolean closeIfDrained() throws IOException {
        if (!directory.removeIfDrained()) {
            return false;
        }
        close();
        return true;
    }

    /** From now on the instance counts as dead. */
    public void close() throws IOException {
        alive.close();
    }
}

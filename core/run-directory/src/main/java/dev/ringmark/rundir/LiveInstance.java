package dev.ringmark.rundir;

import dev.ringmark.os.FileLocks;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.ring.RingPlan;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** This process's own instance directory, with a file lock that the OS releases however the process ends. */
public final class LiveInstance {
    private final InstanceDirectory directory;
    private final FileLocks.Held alive;
    private final ErrorLog errors;
    private boolean isReplaced;

    private LiveInstance(InstanceDirectory directory, FileLocks.Held alive) {
        this.directory = directory;
        this.alive = alive;
        errors = directory.errors();
    }

    /** The directory is renamed into place only once it is locked, so that a starting instance never looks dead. */
    static LiveInstance create(Path path, InstanceInfo info) throws IOException {
        Path draft = PrivateFiles.createDirectory(PrivateFiles.draftOf(path));
        FileLocks.Held alive = null;
        try {
            alive = FileLocks.hold(draft.resolve(InstanceDirectory.ALIVE), 0);
            if (alive == null) {
                throw new IOException(draft + " is locked by another process");
            }
            describe(draft, info, draft.resolve(InstanceDirectory.ALIVE));
            alive = alive.renameDirectory(path);
            return new LiveInstance(new InstanceDirectory(path), alive);
        } catch (IOException e) {
            if (alive != null) {
                alive.close();
            }
            PrivateFiles.deleteTree(draft);
            throw e;
        }
    }

    /** Notes that a new instance object takes over the lock file's path, so {@link #close} must not mark it closed. */
    public void noteReplaced() {
        isReplaced = true;
    }

    /** Recreates the lock file in a directory from which it was deleted. */
    public LiveInstance restore(InstanceInfo info) throws IOException {
        Path file = directory.path().resolve(InstanceDirectory.ALIVE);
        FileLocks.Held again = FileLocks.hold(PrivateFiles.draftOf(file), 0);
        if (again == null) {
            throw new IOException(directory.path() + " is locked by another process");
        }
        try {
            describe(directory.path(), info, PrivateFiles.draftOf(file));
            PrivateFiles.rename(PrivateFiles.draftOf(file), file);
            return new LiveInstance(directory, again);
        } catch (IOException e) {
            again.close();
            throw e;
        }
    }

    private static void describe(Path directory, InstanceInfo info, Path lockFile) throws IOException {
        KeyValues entry = info.toEntry().with(Liveness.INODE_KEY, Liveness.inodeOf(lockFile));
        PrivateFiles.replace(directory.resolve(InstanceDirectory.INFO), entry.toText());
    }

    /** Call it every {@link Liveness#RENEWAL_NS}. */
    public void renew() {
        FileLocks.renewAll();
        setTime(System.currentTimeMillis());
    }

    public InstanceDirectory directory() {
        return directory;
    }

    public ErrorLog errors() {
        return errors;
    }

    /** False if the lock file was deleted, as by a cleanup of the run directory. */
    public boolean exists() {
        return Files.exists(directory.path().resolve(InstanceDirectory.ALIVE));
    }

    public RecordingFiles createRecording(String id, RecordingInfo info, RingPlan plan, long startTimeNs)
            throws IOException {
        RecordingFiles files = RecordingFiles.create(directory.recording(id), info, plan, startTimeNs);
        // Consumers poll the parent directory's modification time.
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

    /** Deletes the refusal or the event list that it wrote for a request that is gone. */
    public void forget(String requestId) throws IOException {
        Files.deleteIfExists(directory.path().resolve(InstanceDirectory.REFUSAL_PREFIX + requestId));
        Files.deleteIfExists(directory.path().resolve(InstanceDirectory.EVENTS_PREFIX + requestId));
    }

    /** Removes the directory and closes, unless a recording still waits for its consumer. Returns whether it did. */
    public boolean closeIfDrained() throws IOException {
        if (!directory.removeIfDrained()) {
            return false;
        }
        close();
        return true;
    }

    /** From now on the instance counts as dead. */
    public void close() throws IOException {
        if (!isReplaced) {
            setTime(Liveness.CLOSED.toMillis());
        }
        alive.close();
    }

    /** Through {@code File}, because {@code Files} would open it and so drop the lock. */
    private void setTime(long millis) {
        var unused = directory.path().resolve(InstanceDirectory.ALIVE).toFile().setLastModified(millis);
    }
}

package dev.ringmark.rundir;

import dev.ringmark.os.FileLocks;
import dev.ringmark.os.Platform;
import dev.ringmark.os.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One instance's directory in the run directory, as other processes see it. */
public record InstanceDirectory(Path path) {
    static final String ALIVE = "alive";
    static final String INFO = "info";
    static final String EVENTS_PREFIX = "events-";
    static final String REFUSAL_PREFIX = "refused-";

    public String id() {
        return path.getFileName().toString();
    }

    public InstanceInfo info() throws IOException {
        return InstanceInfo.from(id(), KeyValues.read(path.resolve(INFO)));
    }

    /** Only for other processes: closing the result would drop the lock that the instance's own process holds. */
    public Liveness watch() throws IOException {
        try {
            KeyValues info = KeyValues.read(path.resolve(INFO));
            return new Liveness(path.resolve(ALIVE), info.text("process"), info.all(Liveness.INODE_KEY));
        } catch (IOException notReadable) {
            return new Liveness(path.resolve(ALIVE), "", List.of());
        }
    }

    public boolean isAlive() throws IOException {
        if (isInThisProcess() || FileLocks.isHeld(path.resolve(ALIVE))) {
            return true;
        }
        try (Liveness liveness = watch()) {
            return liveness.isCertainlyAlive();
        } catch (NoSuchFileException gone) {
            return false;
        }
    }

    /** Not the opposite of {@link #isAlive}: an instance whose lock file was deleted is neither. */
    public boolean isDead() throws IOException {
        return !isAlive() && Files.exists(path.resolve(ALIVE));
    }

    public ErrorLog errors() {
        return new ErrorLog(path.resolve("errors"));
    }

    public List<RecordingDirectory> recordings() throws IOException {
        List<RecordingDirectory> found = new ArrayList<>();
        for (Path entry : PrivateFiles.list(path)) {
            RecordingDirectory recording = new RecordingDirectory(entry);
            if (entry.getFileName().toString().startsWith(RecordingDirectory.PREFIX) && !recording.isBeingDeleted()) {
                found.add(recording);
            }
        }
        return found;
    }

    /** The directory of its recording for that request, which may not exist. */
    public RecordingDirectory recording(String requestId) {
        return new RecordingDirectory(path.resolve(RecordingDirectory.PREFIX + requestId));
    }

    /** Why it refused that request, or null if it has not. */
    public @Nullable String refusal(String requestId) throws IOException {
        try {
            return PrivateFiles.readText(path.resolve(REFUSAL_PREFIX + requestId), KeyValues.MAX_FILE_BYTES);
        } catch (NoSuchFileException notRefused) {
            return null;
        }
    }

    /** The event list that it wrote for a {@link Drainer#NONE} request, or null if there is none yet. */
    public @Nullable List<DefinedEvent> definedEvents(String requestId) throws IOException {
        try {
            return DefinedEvent.readAll(path.resolve(EVENTS_PREFIX + requestId));
        } catch (NoSuchFileException notYet) {
            return null;
        }
    }

    /**
     * If so, its lock file must not be opened at all. Even a descriptor that {@link FileLocks} keeps open is closed
     * when this copy of Ringmark is unloaded, which would drop the other copy's lock and make it look dead.
     */
    private boolean isInThisProcess() {
        try {
            return info().process().equals(Platform.processIdentity());
        } catch (IOException notReadable) {
            return false;
        }
    }

    /** Removes the directory unless a recording in it still waits for its consumer, and says whether it is gone. */
    public boolean removeIfDrained() throws IOException {
        if (!recordings().isEmpty()) {
            return false;
        }
        // The lock file goes last: without it nobody could tell that the remaining files belong to a dead instance.
        for (Path entry : PrivateFiles.list(path)) {
            if (!entry.endsWith(ALIVE)) {
                PrivateFiles.deleteTree(entry);
            }
        }
        PrivateFiles.deleteTree(path);
        return true;
    }
}

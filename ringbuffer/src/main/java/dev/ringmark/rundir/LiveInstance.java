package dev.ringmark.rundir;

import dev.ringmark.ring.RingPlan;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** This process's own instance directory. The lock that it holds there ends with the process, however that ends. */
public final class LiveInstance {
    private final InstanceDirectory directory;
    private final FileChannel alive;

    private LiveInstance(InstanceDirectory directory, FileChannel alive) {
        this.directory = directory;
        this.alive = alive;
    }

    /** The directory gets its name only once it is locked, so that nobody takes a starting instance for dead. */
    static LiveInstance create(Path path) throws IOException {
        Path draft = PrivateFiles.createDirectory(PrivateFiles.draftOf(path));
        FileChannel alive = null;
        try {
            alive = PrivateFiles.create(draft.resolve(InstanceDirectory.ALIVE));
            if (alive.tryLock() == null) {
                throw new IOException(draft + " is locked by another process");
            }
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

    public RecordingFiles createRecording(String name, RecordingInfo info, RingPlan plan, long startTimeNs)
            throws IOException {
        return RecordingFiles.create(directory.recordingPath(name), info, plan, startTimeNs);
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

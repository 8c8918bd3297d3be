package dev.ringmark.rundir;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** The files of one loaded copy of Ringmark, as a consumer sees them. */
public record InstanceDirectory(Path path) {
    static final String ALIVE = "alive";

    /** Only for other processes: closing the result would drop the lock that the instance's own process holds. */
    public Liveness watch() throws IOException {
        return new Liveness(FileChannel.open(path.resolve(ALIVE), StandardOpenOption.READ));
    }

    public boolean hasRecording(String name) {
        return Files.isDirectory(recordingPath(name), LinkOption.NOFOLLOW_LINKS);
    }

    public RecordingFiles openRecording(String name) throws IOException {
        return RecordingFiles.open(recordingPath(name));
    }

    /** Removes the directory unless a recording in it still waits for its consumer, and says whether it is gone. */
    public boolean removeIfDrained() throws IOException {
        for (Path entry : PrivateFiles.list(path)) {
            if (entry.getFileName().toString().startsWith(RecordingFiles.PREFIX)) {
                return false;
            }
        }
        PrivateFiles.deleteTree(path);
        return true;
    }

    Path recordingPath(String name) {
        return path.resolve(RecordingFiles.PREFIX + name);
    }
}

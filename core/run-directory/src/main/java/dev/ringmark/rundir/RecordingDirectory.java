package dev.ringmark.rundir;

import dev.ringmark.os.FileLocks;
import dev.ringmark.os.OperatingSystem;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.ring.RingCounters;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The directory of one recording in one instance, without its rings mapped. */
public record RecordingDirectory(Path path) {
    static final String PREFIX = "recording-";
    static final String INFO = "info";
    static final String CATALOG = "catalog";
    static final String RINGS = "rings";

    private static final String CONSUMER_LOCK = "consumer";
    private static final String KERNEL_ERROR = "kernel-error";
    private static final int MAX_ERROR_BYTES = 4096;

    /** The id of its request, if it has one. */
    public String id() {
        return path.getFileName().toString().substring(PREFIX.length());
    }

    public InstanceDirectory instance() {
        return new InstanceDirectory(
                Objects.requireNonNull(path.toAbsolutePath().getParent()));
    }

    /** False before the service has made it, and after its consumer has finished. */
    public boolean exists() {
        return Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS) && !isBeingDeleted();
    }

    boolean isBeingDeleted() {
        return OperatingSystem.isWindows() && Files.notExists(path.resolve(INFO));
    }

    public RecordingInfo info() throws IOException {
        return RecordingInfo.from(KeyValues.read(path.resolve(INFO)));
    }

    public RingCounters counters() throws IOException {
        try (FileChannel file =
                FileChannel.open(path.resolve(RINGS), StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS)) {
            return RingCounters.read(file);
        }
    }

    public RecordingFiles open() throws IOException {
        return RecordingFiles.open(this);
    }

    /** Takes the consumer lock, needed to drain the rings, serve triggers or remove them. Null if it is taken. */
    public FileLocks.@Nullable Held claim(long waitNs) throws IOException {
        return FileLocks.hold(path.resolve(CONSUMER_LOCK), waitNs);
    }

    public boolean isClaimed() throws IOException {
        return FileLocks.isHeld(path.resolve(CONSUMER_LOCK));
    }

    /** Why its consumer cannot read the kernel's events, or null if none has said so. */
    public @Nullable String kernelError() throws IOException {
        try {
            return PrivateFiles.readText(path.resolve(KERNEL_ERROR), MAX_ERROR_BYTES);
        } catch (NoSuchFileException none) {
            return null;
        }
    }

    public void saveKernelError(String message) throws IOException {
        PrivateFiles.replace(path.resolve(KERNEL_ERROR), message);
    }

    /** Held while the rings are copied, and while a flight recorder's are removed. */
    public FileLocks.@Nullable Held lockForSnapshot(long waitNs) throws IOException {
        return FileLocks.hold(path.resolve("snapshot"), waitNs);
    }

    /** Renames it first, so that nobody sees a half-deleted directory. */
    public void delete() throws IOException {
        if (OperatingSystem.isWindows()) {
            // It cannot be renamed while its rings are mapped, so there a missing info file hides it.
            PrivateFiles.deleteTree(path.resolve(INFO));
            PrivateFiles.deleteTree(path);
            return;
        }
        Path draft = PrivateFiles.draftOf(path);
        try {
            Files.move(path, draft, StandardCopyOption.ATOMIC_MOVE);
        } catch (NoSuchFileException alreadyGone) {
            // Someone cleaned the run directory. The mapping kept the recording going.
        }
        PrivateFiles.deleteTree(draft);
    }
}

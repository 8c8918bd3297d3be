package dev.ringmark.rundir;

import dev.ringmark.os.FileLocks;
import dev.ringmark.os.Parking;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.os.ProcessState;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Tells whether an instance is alive. A free lock does not prove death, since a process loses its {@code fcntl} locks
 * on a file by closing any descriptor of it. This keeps the lock file open, so that its deletion does not look like
 * death.
 */
public final class Liveness implements AutoCloseable {
    /** How often an instance retakes its lock, and updates the lock file's modification time. */
    public static final long RENEWAL_NS = TimeUnit.MILLISECONDS.toNanos(250);

    /** The modification time that marks an instance as shut down, though its process may still run. */
    static final FileTime CLOSED = FileTime.fromMillis(0);

    /** The key of the lock file's inode in an instance's info, which tells a copied directory from the original. */
    static final String INODE_KEY = "lock_inode";

    /** Outlasts a pause for garbage collection, in which the instance renews nothing. */
    private static final long GRACE_MS = 3000;

    private final Path file;
    private final FileChannel channel;
    private final String process;
    private final List<String> inode;
    private long renewedMs;

    /** Only for other processes: closing this would drop the lock that the instance's own process holds. */
    Liveness(Path file, String process, List<String> inode) throws IOException {
        this.file = file;
        this.process = process;
        this.inode = inode;
        channel = FileChannel.open(file, StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS);
    }

    /** For a process in another container, it may stay true for the grace period after that has died. */
    public boolean isAlive() throws IOException {
        return state() != ProcessState.GONE;
    }

    /** If the state is unknown, waits up to the grace period for the instance to renew its lock. */
    boolean isCertainlyAlive() throws IOException {
        long startNs = System.nanoTime();
        ProcessState state = state();
        while (state == ProcessState.UNKNOWN && System.nanoTime() - startNs < TimeUnit.MILLISECONDS.toNanos(GRACE_MS)) {
            Parking.pause(RENEWAL_NS / 10);
            state = state();
        }
        return state == ProcessState.RUNNING;
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    static String inodeOf(Path file) throws IOException {
        return PrivateFiles.hasPosixPermissions(file)
                ? Files.getAttribute(file, "unix:ino").toString()
                : "";
    }

    private ProcessState state() throws IOException {
        if (isLocked()) {
            renewedMs = System.currentTimeMillis();
            return ProcessState.RUNNING;
        }
        try {
            FileTime renewed = Files.getLastModifiedTime(file);
            if (renewed.equals(CLOSED) || !(inode.isEmpty() || inode.contains(inodeOf(file)))) {
                return ProcessState.GONE;
            }
            renewedMs = Math.max(renewedMs, renewed.toMillis());
        } catch (NoSuchFileException cleanedAway) {
            // Keeps the last renewal time that was seen.
        }
        ProcessState state = ProcessState.of(process);
        boolean isOverdue = Math.abs(System.currentTimeMillis() - renewedMs) >= GRACE_MS;
        return state == ProcessState.UNKNOWN && isOverdue ? ProcessState.GONE : state;
    }

    private boolean isLocked() throws IOException {
        // Java throws if two threads try a lock on one file at once.
        synchronized (FileLocks.JVM_WIDE) {
            try (FileLock lock = channel.tryLock(0, Long.MAX_VALUE, true)) {
                return lock == null;
            }
        }
    }
}

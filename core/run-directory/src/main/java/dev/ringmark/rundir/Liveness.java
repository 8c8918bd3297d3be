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
 * Tells whether an instance lives. A free lock is not enough to say that it does not, since a process loses its locks on
 * a file by closing any descriptor of it. This keeps the lock's file open, so that deleting that is not taken for death.
 */
public final class Liveness implements AutoCloseable {
    /** How often an instance takes its lock again, and sets the time of its file. */
    public static final long RENEWAL_NS = TimeUnit.MILLISECONDS.toNanos(250);

    /** The time of the file of an instance that has ended before its process. */
    static final FileTime CLOSED = FileTime.fromMillis(0);

    /** The key in an instance's description by which a copy of its directory is told from the original. */
    static final String INODE_KEY = "lock_inode";

    private static final long GRACE_MS = 1000;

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

    /** For a process in another container, it may stay true for a second after that has died. */
    public boolean isAlive() throws IOException {
        return state() != ProcessState.GONE;
    }

    /** Waits, if need be, until the instance has renewed its lock or has had the time to. */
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
            // The lock was last seen when this last looked.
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

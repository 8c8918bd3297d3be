package dev.ringmark.rundir;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Locks that end with their process, however that ends. Closing any descriptor of a file drops all of a process's locks
 * on it, so one through which this JVM turns out to hold the lock stays open until that is released.
 */
public final class FileLocks {
    /** A literal is one object in the whole JVM, so every copy of Ringmark shares this monitor. */
    static final String JVM_WIDE = "dev.ringmark file locks";

    /** Whoever only tests a lock holds it for an instant. */
    private static final long RETRY_NS = TimeUnit.MILLISECONDS.toNanos(2);

    private static final Map<Path, FileChannel> PARKED = new HashMap<>();

    /** The files that this copy holds. Trying each of those again would make many locks cost their square. */
    private static final Set<Path> HELD = new HashSet<>();

    private FileLocks() {}

    /** An exclusive lock. */
    public static final class Held implements AutoCloseable {
        private final FileChannel channel;

        private final Path file;

        private Held(FileChannel channel, Path file) {
            this.channel = channel;
            this.file = file;
            synchronized (JVM_WIDE) {
                HELD.add(file);
            }
        }

        @Override
        public void close() throws IOException {
            synchronized (JVM_WIDE) {
                HELD.remove(file);
                channel.close();
                closeParked();
            }
        }
    }

    /** Creates the file if need be, and returns null if somebody still holds it after that time. */
    public static @Nullable Held hold(Path file, long waitNs) throws IOException {
        long startNs = System.nanoTime();
        while (true) {
            FileChannel channel = tryLock(file, false);
            if (channel != null) {
                return new Held(channel, file);
            } else if (System.nanoTime() - startNs >= waitNs) {
                return null;
            }
            LockSupport.parkNanos(RETRY_NS);
        }
    }

    /** False if there is no such file. */
    public static boolean isHeld(Path file) throws IOException {
        synchronized (JVM_WIDE) {
            try (FileChannel free = tryLock(file, true)) {
                return free == null;
            } catch (NoSuchFileException gone) {
                return false;
            }
        }
    }

    private static @Nullable FileChannel tryLock(Path file, boolean shared) throws IOException {
        synchronized (JVM_WIDE) {
            closeParked();
            if (PARKED.containsKey(file)) {
                return null;
            }
            FileChannel channel = shared
                    ? FileChannel.open(file, StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS)
                    : PrivateFiles.openOrCreate(file);
            try {
                if (channel.tryLock(0, Long.MAX_VALUE, shared) != null) {
                    return channel;
                }
            } catch (OverlappingFileLockException heldInThisJvm) {
                PARKED.put(file, channel);
                return null;
            } catch (IOException e) {
                channel.close();
                throw e;
            }
            channel.close();
            return null;
        }
    }

    private static void closeParked() throws IOException {
        for (Iterator<Map.Entry<Path, FileChannel>> parked = PARKED.entrySet().iterator(); parked.hasNext(); ) {
            Map.Entry<Path, FileChannel> entry = parked.next();
            if (HELD.contains(entry.getKey())) {
                continue;
            }
            FileChannel channel = entry.getValue();
            try {
                // Only to learn whether this JVM still holds it. Closing releases it again.
                var unused = channel.tryLock(0, Long.MAX_VALUE, true);
                parked.remove();
                channel.close();
            } catch (OverlappingFileLockException stillHeld) {
                // It stays.
            }
        }
    }
}

package dev.ringmark.os;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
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
import org.jspecify.annotations.Nullable;

/**
 * File locks, which the OS releases however their process ends. Closing any descriptor of a file drops all of a
 * process's {@code fcntl} locks on it. So a descriptor of a file that this JVM turns out to have locked already is
 * "parked": kept open until that lock is released.
 */
public final class FileLocks {
    /** A string literal is interned JVM-wide, so every copy of Ringmark shares this monitor. */
    public static final String JVM_WIDE = "dev.ringmark file locks";

    /** A process that only tests a lock holds it briefly. */
    private static final long RETRY_NS = TimeUnit.MILLISECONDS.toNanos(2);

    private static final long RETAKE_NS = TimeUnit.SECONDS.toNanos(2);

    private static final Map<Path, FileChannel> PARKED = new HashMap<>();

    /** The locks that this copy holds. Their parked descriptors are not retested, which would take quadratic time. */
    private static final Map<Path, Held> HELD = new HashMap<>();

    /** Unlike {@code HELD}, it keeps locks whose file was deleted and recreated. */
    private static final Set<Held> ALL_HELD = new HashSet<>();

    private FileLocks() {}

    /** An exclusive lock, taken as two byte ranges so that each can be renewed while the other keeps others out. */
    public static final class Held implements AutoCloseable {
        private final FileChannel channel;
        private final Path file;
        private final @Nullable FileLock[] halves = new FileLock[2];

        private Held(FileChannel channel, Path file) {
            this.channel = channel;
            this.file = file;
        }

        @Override
        public void close() throws IOException {
            synchronized (JVM_WIDE) {
                HELD.remove(file, this);
                ALL_HELD.remove(this);
                channel.close();
                closeParked();
            }
        }

        /**
         * Renames the lock file's directory, and returns the lock to use from then on. Windows renames no directory with
         * an open file, so there the lock is free for a moment.
         */
        public Held renameDirectory(Path target) throws IOException {
            if (!OperatingSystem.isWindows()) {
                PrivateFiles.rename(file.resolveSibling(""), target);
                return this;
            }
            close();
            PrivateFiles.rename(file.resolveSibling(""), target);
            Held again = hold(target.resolve(file.getFileName()), RETAKE_NS);
            if (again == null) {
                throw new IOException(target + " is locked by another process");
            }
            return again;
        }

        private boolean take() throws IOException {
            for (int half = 0; half < halves.length; half++) {
                FileLock before = halves[half];
                if (before != null) {
                    before.release();
                }
                halves[half] = channel.tryLock(half, half == 0 ? 1 : Long.MAX_VALUE - 1, false);
                if (halves[half] == null) {
                    return false;
                }
            }
            return true;
        }
    }

    /** Retakes this copy's locks. A service drops one unknowingly if it reads the lock file, as a backup does. */
    public static void renewAll() {
        synchronized (JVM_WIDE) {
            for (Held held : ALL_HELD) {
                try {
                    var unused = held.take();
                } catch (IOException untilNextTime) {
                    // Without the lock, others still see that the process runs.
                }
            }
        }
    }

    /** Creates the file if need be, and returns null if somebody still holds it after that time. */
    public static @Nullable Held hold(Path file, long waitNs) throws IOException {
        long startNs = System.nanoTime();
        while (true) {
            Held held = tryLock(file, false);
            if (held != null) {
                return held;
            } else if (System.nanoTime() - startNs >= waitNs) {
                return null;
            }
            Parking.pause(RETRY_NS);
        }
    }

    /** False if there is no such file. */
    public static boolean isHeld(Path file) throws IOException {
        synchronized (JVM_WIDE) {
            try (Held free = tryLock(file, true)) {
                return free == null;
            } catch (NoSuchFileException gone) {
                return false;
            }
        }
    }

    private static @Nullable Held tryLock(Path file, boolean shared) throws IOException {
        synchronized (JVM_WIDE) {
            closeParked();
            if (PARKED.containsKey(file)) {
                return null;
            }
            FileChannel channel = shared
                    ? FileChannel.open(file, StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS)
                    : PrivateFiles.openOrCreate(file);
            Held held = new Held(channel, file);
            try {
                if (shared ? channel.tryLock(0, Long.MAX_VALUE, true) != null : held.take()) {
                    if (!shared) {
                        HELD.put(file, held);
                        ALL_HELD.add(held);
                    }
                    return held;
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
            if (HELD.containsKey(entry.getKey())) {
                continue;
            }
            FileChannel channel = entry.getValue();
            try {
                // Only to learn whether this JVM still holds it. Closing releases it again.
                var unused = channel.tryLock(0, Long.MAX_VALUE, true);
                parked.remove();
                channel.close();
            } catch (OverlappingFileLockException stillHeld) {
                // It stays parked.
            }
        }
    }
}

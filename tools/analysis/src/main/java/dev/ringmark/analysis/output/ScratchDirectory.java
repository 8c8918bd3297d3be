package dev.ringmark.analysis.output;

import dev.ringmark.os.PrivateFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * A private temporary directory, which is deleted even if a signal ends the process. A file beside it stays locked
 * meanwhile, so the next process can recognize and delete the directories that a killed process has left.
 */
public final class ScratchDirectory implements AutoCloseable {
    /** After a signal the other threads keep running, and may add a file during the deletion. */
    private static final int ATTEMPTS = 5;

    private static final String PREFIX = ".ringmark-tmp-";

    private static final String LOCK_SUFFIX = ".lock";

    /** Opening and closing one of these files again would release this process's lock on it. */
    private static final Set<Path> OWN_LOCKS = ConcurrentHashMap.newKeySet();

    private final Path directory;
    private final Path lockFile;
    private final FileChannel lock;
    private final Thread hook = new Thread(this::delete, "ringmark-scratch");

    /** Its name starts with a dot, so that nothing searches it for traces. */
    public ScratchDirectory(Path parent) throws IOException {
        lockFile = Files.createTempFile(parent, PREFIX, LOCK_SUFFIX);
        OWN_LOCKS.add(lockFile.getFileName());
        directory = directoryOf(lockFile);
        lock = FileChannel.open(lockFile, StandardOpenOption.WRITE);
        Runtime.getRuntime().addShutdownHook(hook);
        try {
            var unused = lock.lock();
            PrivateFiles.createDirectory(directory);
        } catch (IOException e) {
            close();
            throw e;
        }
        deleteAbandoned(parent);
    }

    public static boolean isOne(Path path) {
        return String.valueOf(path.getFileName()).startsWith(PREFIX);
    }

    public Path directory() {
        return directory;
    }

    @Override
    public void close() {
        delete();
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException e) {
            // The process is ending already.
        }
    }

    private void delete() {
        delete(directory);
        delete(lockFile);
        try {
            lock.close();
        } catch (IOException closedAnyway) {
            // The descriptor is released in any case.
        }
        OWN_LOCKS.remove(lockFile.getFileName());
    }

    private void deleteAbandoned(Path parent) {
        try (DirectoryStream<Path> locks = Files.newDirectoryStream(parent, PREFIX + "*" + LOCK_SUFFIX)) {
            for (Path other : locks) {
                deleteIfAbandoned(other);
            }
        } catch (IOException | DirectoryIteratorException unreadable) {
            // They harm no result.
        }
    }

    /** Leaves a lock file that has no directory yet, since its owner may be about to lock it. */
    private void deleteIfAbandoned(Path other) {
        try {
            if (OWN_LOCKS.contains(other.getFileName())
                    || !Files.getOwner(directoryOf(other), LinkOption.NOFOLLOW_LINKS)
                            .equals(Files.getOwner(lockFile))) {
                return;
            }
            try (FileChannel file = FileChannel.open(
                    other, StandardOpenOption.READ, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS)) {
                if (file.tryLock() != null) {
                    delete(directoryOf(other));
                    delete(other);
                }
            }
        } catch (IOException goneOrAnotherUsers) {
            // Not ours to delete.
        }
    }

    private static Path directoryOf(Path lockFile) {
        String name = lockFile.getFileName().toString();
        return lockFile.resolveSibling(name.substring(0, name.length() - LOCK_SUFFIX.length()));
    }

    /** Also used for a directory that a killed process has left. */
    public static void delete(Path directory) {
        for (int i = 0; i < ATTEMPTS && Files.exists(directory, LinkOption.NOFOLLOW_LINKS); i++) {
            try (Stream<Path> tree = Files.walk(directory)) {
                for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
                    Files.deleteIfExists(path);
                }
            } catch (IOException | UncheckedIOException e) {
                // Tried again. What is left after the last attempt harms no result.
            }
        }
    }
}

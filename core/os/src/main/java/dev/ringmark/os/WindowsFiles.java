package dev.ringmark.os;

import java.io.IOException;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Renames and deletes within the rules of Windows. A file that NIO has open or mapped can be renamed. But an open file
 * cannot be replaced, a mapped one cannot be deleted, and the directory of either cannot be renamed.
 */
final class WindowsFiles {
    private static final String DELETED_PREFIX = ".deleted-";

    /** Readers and virus scanners keep a file open for much less. */
    private static final long PATIENCE_NS = TimeUnit.SECONDS.toNanos(2);

    private static final long RETRY_NS = TimeUnit.MILLISECONDS.toNanos(5);

    private interface Step {
        void run() throws IOException;
    }

    private WindowsFiles() {}

    static void rename(Path from, Path to) throws IOException {
        retry(() -> Files.move(from, to, StandardCopyOption.ATOMIC_MOVE));
    }

    /** A directory cannot be opened while another process is deleting it. */
    static List<Path> list(Path directory) throws IOException {
        List<Path> entries = new ArrayList<>();
        retry(() -> entries.addAll(PrivateFiles.listOnce(directory)));
        return entries;
    }

    /**
     * Moves the files out of the tree first, beside its root, so that the directories can go at once. Those that are
     * still mapped stay there under a dot name, until a later deletion beside or above them finds them unmapped.
     */
    static void deleteTree(Path root) throws IOException {
        if (!Files.exists(root, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        Path parent = root.toAbsolutePath().resolveSibling("");
        try {
            retry(() -> moveFilesAndDelete(root, parent));
        } finally {
            deleteUnmapped(parent);
        }
    }

    private static void moveFilesAndDelete(Path path, Path parent) throws IOException {
        if (isPlainDirectory(path)) {
            for (Path entry : PrivateFiles.list(path)) {
                moveFilesAndDelete(entry, parent);
            }
            Files.deleteIfExists(path);
            return;
        }
        try {
            Files.move(path, parent.resolve(DELETED_PREFIX + Platform.randomId()), StandardCopyOption.ATOMIC_MOVE);
        } catch (NoSuchFileException deletedByAnother) {
            // That is all that was wanted.
        }
    }

    /** A junction is a directory too, but leads elsewhere as a link does. */
    private static boolean isPlainDirectory(Path path) throws IOException {
        try {
            BasicFileAttributes found =
                    Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            return found.isDirectory() && !found.isOther();
        } catch (NoSuchFileException gone) {
            return false;
        }
    }

    private static void deleteUnmapped(Path directory) throws IOException {
        for (Path entry : PrivateFiles.list(directory)) {
            try {
                if (entry.getFileName().toString().startsWith(DELETED_PREFIX)) {
                    Files.deleteIfExists(entry);
                }
            } catch (FileSystemException stillMapped) {
                // A mapping lasts until it is garbage collected, or its process ends.
            }
        }
    }

    private static void retry(Step step) throws IOException {
        long startNs = System.nanoTime();
        while (true) {
            try {
                step.run();
                return;
            } catch (NoSuchFileException | NotDirectoryException | AtomicMoveNotSupportedException lasting) {
                throw lasting;
            } catch (FileSystemException inUse) {
                if (System.nanoTime() - startNs >= PATIENCE_NS) {
                    throw inUse;
                }
                Parking.pause(RETRY_NS);
            }
        }
    }
}

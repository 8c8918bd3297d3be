package dev.ringmark.daemon.record;

import dev.ringmark.os.FileLocks;
import dev.ringmark.os.Platform;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/**
 * A directory in the run directory that lasts as long as its process. A file beside it is locked meanwhile, so the next
 * process can recognize and remove the directories that a killed process has left.
 */
final class ScratchDirectory implements AutoCloseable {
    private static final String PREFIX = "scratch-";
    private static final String OWNER_SUFFIX = ".owner";

    /** A younger file may be about to be locked. */
    private static final Duration UNLOCKED_OWNER_AGE = Duration.ofMinutes(1);

    private static final Duration LOCK_WAIT = Duration.ofSeconds(1);

    private final Path path;
    private final FileLocks.Held owner;

    private ScratchDirectory(Path path, FileLocks.Held owner) {
        this.path = path;
        this.owner = owner;
    }

    static ScratchDirectory create(RunDirectory run) throws IOException {
        Path path = run.path().resolve(PREFIX + Platform.randomId());
        FileLocks.Held owner = FileLocks.hold(ownerOf(path), LOCK_WAIT.toNanos());
        if (owner == null) {
            throw new IOException(ownerOf(path) + " is locked by another process");
        }
        ScratchDirectory scratch = new ScratchDirectory(path, owner);
        try {
            PrivateFiles.createDirectory(path);
        } catch (IOException e) {
            scratch.close();
            throw e;
        }
        return scratch;
    }

    static void removeAbandoned(RunDirectory run) throws IOException {
        long oldMs = System.currentTimeMillis() - UNLOCKED_OWNER_AGE.toMillis();
        for (Path entry : PrivateFiles.list(run.path())) {
            String name = entry.getFileName().toString();
            if (name.startsWith(PREFIX) && !FileLocks.isHeld(ownerOf(entry))) {
                remove(entry);
            } else if (name.startsWith("." + PREFIX)
                    && entry.toFile().lastModified() < oldMs
                    && !FileLocks.isHeld(entry)) {
                Files.deleteIfExists(entry);
            }
        }
    }

    Path path() {
        return path;
    }

    @Override
    public void close() throws IOException {
        try (owner) {
            remove(path);
        }
    }

    private static void remove(Path directory) throws IOException {
        try {
            PrivateFiles.deleteTree(directory);
        } catch (DirectoryNotEmptyException stillWritten) {
            // A service is finishing the trace that its killed consumer left. The next sweep gets the rest.
        }
        Files.deleteIfExists(ownerOf(directory));
    }

    private static Path ownerOf(Path directory) {
        return directory.resolveSibling("." + directory.getFileName() + OWNER_SUFFIX);
    }
}

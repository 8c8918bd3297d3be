package dev.ringmark.analysis.export;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.ringmark.analysis.sql.Scratch;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;

/** A file or directory that is written under a temporary name, and appears whole or not at all. It is private to its owner. */
public final class Destination implements AutoCloseable {
    private final Path target;
    private final Scratch scratch;
    private final Path draft;
    private final Check check;

    private interface Check {
        void run() throws IOException;
    }

    private Destination(Path target, Check check) throws IOException {
        this.target = target;
        this.check = check;
        check.run();
        // An existing directory may be a mount point, into which nothing can be renamed from outside.
        Path parent = Files.isDirectory(target) ? target : target.getParent();
        if (parent == null) {
            throw new IOException("it has no directory");
        }
        try {
            scratch = new Scratch(Files.createDirectories(parent));
        } catch (AccessDeniedException e) {
            throw new IOException("permission denied in " + parent, e);
        } catch (FileSystemException e) {
            throw new IOException(
                    "cannot create files in " + parent + (e.getReason() == null ? "" : ": " + e.getReason()), e);
        }
        draft = scratch.directory().resolve("new");
    }

    /** The messages of its exceptions follow the file's name. */
    public static Destination file(Path path, boolean replace) throws IOException {
        Path target = resolve(path);
        Destination destination = new Destination(target, () -> {
            if (Files.isDirectory(target)) {
                throw new IOException("it is a directory; name a file");
            }
            if (Files.isRegularFile(target.resolveSibling("metadata"))) {
                throw new IOException(
                        "readers would take it for a stream of the trace beside it; choose another place");
            }
            if (Files.exists(target) && !replace) {
                throw new IOException("it exists; add --force to replace it");
            }
        });
        Files.createFile(destination.draft);
        return destination;
    }

    /** An empty directory may exist. */
    public static Destination directory(Path path) throws IOException {
        Path target = resolve(path);
        Destination destination = new Destination(target, () -> {
            if (Files.exists(target) && !Files.isDirectory(target)) {
                throw new IOException("it is a file, and this format needs a directory");
            }
            List<Path> present = list(target);
            if (!present.isEmpty()) {
                throw new IOException("it holds " + present.get(0).getFileName()
                        + ", which this format does not replace; name a new directory");
            }
        });
        Files.createDirectory(destination.draft);
        return destination;
    }

    /** Where to write until {@link #commit}. */
    public Path draft() {
        return draft;
    }

    public void commit() throws IOException {
        check.run();
        makePrivate(draft);
        for (Path entry : list(draft)) {
            makePrivate(entry);
        }
        Durability.syncTree(draft);
        if (!Files.isDirectory(target)) {
            Files.move(draft, target, ATOMIC_MOVE);
            Durability.syncNamesIn(target.resolveSibling(""));
            return;
        }
        // The directory itself stays, since it may be a shell's working directory or have permissions of its own.
        for (Path entry : list(draft)) {
            Files.move(entry, target.resolve(entry.getFileName()), ATOMIC_MOVE);
        }
        Durability.syncNamesIn(target);
    }

    @Override
    public void close() {
        scratch.close();
    }

    /** A link stays a link, and what it leads to is replaced. */
    private static Path resolve(Path path) throws IOException {
        return Files.exists(path) ? path.toRealPath() : path.toAbsolutePath();
    }

    private static void makePrivate(Path path) throws IOException {
        if (path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Files.setPosixFilePermissions(
                    path, PosixFilePermissions.fromString(Files.isDirectory(path) ? "rwx------" : "rw-------"));
        }
    }

    private static List<Path> list(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.filter(entry -> !Scratch.isOne(entry)).sorted().toList();
        }
    }
}

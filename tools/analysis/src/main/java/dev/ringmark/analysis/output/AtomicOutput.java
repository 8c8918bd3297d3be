package dev.ringmark.analysis.output;

import dev.ringmark.os.PrivateFiles;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;

/** A file or directory that is written under a temporary name, and appears whole or not at all. It is private to its owner. */
public final class AtomicOutput implements AutoCloseable {
    private final Path target;
    private final ScratchDirectory scratch;
    private final Path draft;
    private final Check check;

    /** Throws if the target must not be written. It is called again before the commit. */
    public interface Check {
        void run() throws IOException;
    }

    private AtomicOutput(Path target, Check check) throws IOException {
        this.target = target;
        this.check = check;
        check.run();
        // An existing directory may be a mount point, into which nothing can be renamed from outside.
        Path parent = Files.isDirectory(target) ? target : target.getParent();
        if (parent == null) {
            throw new IOException("it has no directory");
        }
        try {
            scratch = new ScratchDirectory(Files.createDirectories(parent));
        } catch (AccessDeniedException e) {
            throw new IOException("permission denied in " + parent, e);
        } catch (FileAlreadyExistsException e) {
            throw new IOException(e.getFile() + " is not a directory", e);
        } catch (FileSystemException e) {
            throw new IOException(
                    "cannot create files in " + parent + (e.getReason() == null ? "" : ": " + e.getReason()), e);
        }
        draft = scratch.directory().resolve("new");
    }

    /** Exception messages are worded to follow the file's name. */
    public static AtomicOutput file(Path path, Check mayReplace) throws IOException {
        Path target = resolve(path);
        AtomicOutput destination = new AtomicOutput(target, () -> {
            if (Files.isDirectory(target)) {
                throw new IOException("it is a directory; name a file");
            }
            if (Files.isRegularFile(target.resolveSibling("metadata"))) {
                throw new IOException(
                        "readers would take it for a stream of the trace beside it; choose another place");
            }
            if (Files.exists(target)) {
                mayReplace.run();
            }
        });
        Files.createFile(destination.draft);
        return destination;
    }

    /** A pipe or a device, which is written to directly and never replaced. */
    public static boolean isStream(Path path) {
        return Files.exists(path) && !Files.isRegularFile(path) && !Files.isDirectory(path);
    }

    /** The directory may already exist if it is empty. */
    public static AtomicOutput directory(Path path) throws IOException {
        Path target = resolve(path);
        AtomicOutput destination = new AtomicOutput(target, () -> {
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
        PrivateFiles.syncTree(draft);
        if (!Files.isDirectory(target)) {
            PrivateFiles.rename(draft, target);
            PrivateFiles.syncNamesIn(target.resolveSibling(""));
            return;
        }
        // The directory itself stays, since it may be a shell's working directory or have permissions of its own.
        for (Path entry : list(draft)) {
            PrivateFiles.rename(entry, target.resolve(entry.getFileName()));
        }
        PrivateFiles.syncNamesIn(target);
    }

    @Override
    public void close() {
        scratch.close();
    }

    /** A symbolic link is kept, and its target is replaced. */
    private static Path resolve(Path path) throws IOException {
        return Files.exists(path) ? path.toRealPath() : path.toAbsolutePath();
    }

    /** On Windows it has inherited the access list of the scratch directory. */
    private static void makePrivate(Path path) throws IOException {
        if (PrivateFiles.hasPosixPermissions(path)) {
            Files.setPosixFilePermissions(
                    path, PosixFilePermissions.fromString(Files.isDirectory(path) ? "rwx------" : "rw-------"));
        }
    }

    private static List<Path> list(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.filter(entry -> !ScratchDirectory.isOne(entry))
                    .sorted()
                    .toList();
        }
    }
}

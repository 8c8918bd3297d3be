package dev.ringmark.os;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** File operations whose results only the owner can read, and that replace nothing unless they say so. */
public final class PrivateFiles {
    private PrivateFiles() {}

    public static Path createDirectory(Path directory) throws IOException {
        return owned(Files.createDirectory(directory, permissions(directory, true)));
    }

    /** Leaves the directories that exist as they are. */
    public static void createDirectories(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            owned(Files.createDirectories(directory, permissions(directory, true)));
        }
    }

    public static FileChannel create(Path file) throws IOException {
        return FileChannel.open(
                file,
                Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.READ, StandardOpenOption.WRITE),
                permissions(file, false));
    }

    static FileChannel openOrCreate(Path file) throws IOException {
        return FileChannel.open(
                file,
                Set.of(
                        StandardOpenOption.CREATE,
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        LinkOption.NOFOLLOW_LINKS),
                permissions(file, false));
    }

    /** Reads up to {@code maxBytes} of a regular file. It refuses a FIFO, which would block forever. */
    public static String readText(Path file, int maxBytes) throws IOException {
        if (!Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
                .isRegularFile()) {
            throw new IOException(file + " is not a plain file");
        }
        try (InputStream in = Files.newInputStream(file, LinkOption.NOFOLLOW_LINKS)) {
            return new String(in.readNBytes(maxBytes), StandardCharsets.UTF_8);
        }
    }

    /** Replaces the file atomically, by renaming a draft over it. */
    public static void replace(Path file, String text) throws IOException {
        Path draft = draftOf(file);
        try {
            // Left by a writer that was killed.
            Files.deleteIfExists(draft);
            try (FileChannel channel = create(draft)) {
                writeFully(channel, ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8)), 0);
            }
            rename(draft, file);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** Renames atomically, over any file of that name. On Windows a directory must hold no open or mapped file. */
    public static void rename(Path from, Path to) throws IOException {
        if (OperatingSystem.isWindows()) {
            WindowsFiles.rename(from, to);
        } else {
            Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
        }
    }

    /** Runs fsync on a file or a directory. A missing one is ignored. */
    public static void sync(Path path) throws IOException {
        // On Windows, Java cannot open a directory, and silently flushes nothing through a handle that cannot write.
        boolean windows = OperatingSystem.isWindows();
        if (windows && Files.isDirectory(path)) {
            return;
        }
        try (FileChannel channel =
                FileChannel.open(path, windows ? StandardOpenOption.WRITE : StandardOpenOption.READ)) {
            channel.force(false);
        } catch (NoSuchFileException deleted) {
            // Deleted by retention, a sender or the user.
        } catch (IOException e) {
            throw new IOException("cannot sync " + path + ": " + describe(e), e);
        }
    }

    /** Syncs the directories above a path, which may be new too, as far up as this user could have made them. */
    public static void syncParents(Path path) {
        try {
            for (Path above = path.toAbsolutePath().getParent();
                    above != null && Files.isWritable(above) && Files.isReadable(above);
                    above = above.getParent()) {
                sync(above);
            }
        } catch (IOException ofAnotherFileSystem) {
            // A different file system: no new directory is above it.
        }
    }

    /** Syncs a file, or a directory with all that it holds. */
    public static void syncTree(Path root) throws IOException {
        try (Stream<Path> tree = Files.walk(root)) {
            for (Path path : tree.toList()) {
                sync(path);
            }
        }
    }

    /** Syncs the entries of a directory, and those that lead to it. */
    public static void syncNamesIn(Path directory) throws IOException {
        sync(directory);
        syncParents(directory);
    }

    /** Null if it is gone, or is no plain file. Unlike {@code File}, this takes any name in any locale. */
    public static @Nullable BasicFileAttributes attributesOf(Path file) throws IOException {
        try {
            BasicFileAttributes found =
                    Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            return found.isRegularFile() ? found : null;
        } catch (FileSystemException e) {
            if (e instanceof NoSuchFileException || !Files.isDirectory(file.resolveSibling(""))) {
                return null;
            }
            throw e;
        }
    }

    /** 0 if it is gone. */
    public static long sizeOf(Path file) throws IOException {
        BasicFileAttributes found = attributesOf(file);
        return found == null ? 0 : found.size();
    }

    /** A cause for a message: the text of Java's file exceptions is often only the path. */
    public static String describe(Throwable failure) {
        if (failure instanceof FileSystemException e && e.getReason() == null) {
            if (e instanceof AccessDeniedException) {
                return e.getMessage() + ": permission denied";
            } else if (e instanceof NoSuchFileException) {
                return e.getMessage() + ": no such file or directory";
            } else if (e instanceof FileAlreadyExistsException) {
                return e.getMessage() + ": a file is in the way";
            }
            return e.toString();
        }
        String message = failure.getMessage();
        return message != null && failure instanceof IOException ? message : failure.toString();
    }

    /** The temporary name under which a file or directory is prepared before its rename. Readers skip dot files. */
    public static Path draftOf(Path path) {
        return path.resolveSibling("." + path.getFileName());
    }

    public static void writeFully(FileChannel channel, ByteBuffer bytes, long position) throws IOException {
        for (long at = position; bytes.hasRemaining(); ) {
            at += channel.write(bytes, at);
        }
    }

    /** All that a directory holds, drafts included; nothing if it is gone. */
    public static List<Path> list(Path directory) throws IOException {
        return OperatingSystem.isWindows() ? WindowsFiles.list(directory) : listOnce(directory);
    }

    static List<Path> listOnce(Path directory) throws IOException {
        List<Path> entries = new ArrayList<>();
        try (DirectoryStream<Path> stream = Files.newDirectoryStream(directory)) {
            for (Path entry : stream) {
                entries.add(entry);
            }
        } catch (NoSuchFileException gone) {
            return List.of();
        } catch (DirectoryIteratorException e) {
            throw e.getCause();
        }
        return entries;
    }

    /** Never follows a link. */
    public static void deleteTree(Path path) throws IOException {
        if (OperatingSystem.isWindows()) {
            WindowsFiles.deleteTree(path);
            return;
        }
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            for (Path entry : list(path)) {
                deleteTree(entry);
            }
        }
        Files.deleteIfExists(path);
    }

    public static boolean hasPosixPermissions(Path path) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix");
    }

    private static FileAttribute<?>[] permissions(Path path, boolean directory) throws IOException {
        if (hasPosixPermissions(path)) {
            String mode = directory ? "rwx------" : "rw-------";
            return new FileAttribute<?>[] {PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode))};
        }
        return hasAcls(path)
                ? new FileAttribute<?>[] {WindowsAccess.forThisUserOnly(directory)}
                : new FileAttribute<?>[0];
    }

    private static Path owned(Path directory) {
        if (OperatingSystem.isWindows()) {
            WindowsAccess.takeOwnership(directory);
        }
        return directory;
    }

    private static boolean hasAcls(Path path) {
        return path.getFileSystem().supportedFileAttributeViews().contains("acl");
    }
}

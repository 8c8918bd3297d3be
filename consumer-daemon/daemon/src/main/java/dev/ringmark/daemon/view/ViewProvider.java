package dev.ringmark.daemon.view;

import dev.ringmark.os.PrivateFiles;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.ProviderMismatchException;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.spi.FileSystemProvider;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs each operation through a {@link FileAccess}. The channels that it opens are the system's own, and can be mapped. */
final class ViewProvider extends FileSystemProvider {
    private final FileAccess access;

    ViewProvider(FileAccess access) {
        this.access = access;
    }

    interface PathOperation<T extends @Nullable Object> {
        T run(Path located) throws IOException;
    }

    <T extends @Nullable Object> T call(Path path, PathOperation<T> operation) throws IOException {
        Path located = locate(path);
        return access.call(() -> operation.run(located));
    }

    private Path locate(Path path) {
        if (path instanceof ViewPath view && view.getFileSystem().provider().equals(this)) {
            return access.locate(view.toAbsolutePath().name());
        }
        throw new ProviderMismatchException(path.toString());
    }

    @Override
    public String getScheme() {
        return "ringmark-view";
    }

    @Override
    public FileChannel newFileChannel(Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
            throws IOException {
        return call(path, file -> FileChannel.open(file, options, attributes));
    }

    @Override
    public SeekableByteChannel newByteChannel(
            Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes) throws IOException {
        return newFileChannel(path, options, attributes);
    }

    @Override
    public DirectoryStream<Path> newDirectoryStream(Path directory, DirectoryStream.Filter<? super Path> filter)
            throws IOException {
        List<Path> entries = new ArrayList<>();
        for (Path found : call(directory, PrivateFiles::list)) {
            Path entry = directory.resolve(found.getFileName());
            if (filter.accept(entry)) {
                entries.add(entry);
            }
        }
        return new DirectoryStream<>() {
            @Override
            public Iterator<Path> iterator() {
                return entries.iterator();
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public void createDirectory(Path directory, FileAttribute<?>... attributes) throws IOException {
        call(directory, located -> Files.createDirectory(located, attributes));
    }

    @Override
    public void delete(Path path) throws IOException {
        if (!call(path, Files::deleteIfExists)) {
            throw new NoSuchFileException(path.toString());
        }
    }

    @Override
    public void move(Path source, Path target, CopyOption... options) throws IOException {
        Path to = locate(target);
        call(source, from -> Files.move(from, to, options));
    }

    /** Tests only that it exists, and by {@code stat}: {@code access} would judge by the real user, who is root. */
    @Override
    public void checkAccess(Path path, AccessMode... modes) throws IOException {
        if (modes.length > 0) {
            throw new UnsupportedOperationException();
        }
        readAttributes(path, BasicFileAttributes.class);
    }

    @Override
    public <A extends BasicFileAttributes> A readAttributes(Path path, Class<A> type, LinkOption... options)
            throws IOException {
        return call(path, file -> Files.readAttributes(file, type, options));
    }

    /** Refuses the names of owners, for which the C library would load the other process's modules. */
    @Override
    public Map<String, Object> readAttributes(Path path, String attributes, LinkOption... options) throws IOException {
        if (attributes.matches(".*(\\*|owner|group).*")) {
            throw new UnsupportedOperationException(attributes);
        }
        return call(path, file -> Files.readAttributes(file, attributes, options));
    }

    @Override
    public <V extends FileAttributeView> V getFileAttributeView(Path path, Class<V> type, LinkOption... options) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void setAttribute(Path path, String attribute, Object value, LinkOption... options) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void copy(Path source, Path target, CopyOption... options) {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean isSameFile(Path path, Path other) {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean isHidden(Path path) {
        throw new UnsupportedOperationException();
    }

    @Override
    public FileStore getFileStore(Path path) {
        throw new UnsupportedOperationException();
    }

    @Override
    public FileSystem newFileSystem(URI uri, Map<String, ?> settings) {
        throw new UnsupportedOperationException();
    }

    @Override
    public FileSystem getFileSystem(URI uri) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Path getPath(URI uri) {
        throw new UnsupportedOperationException();
    }
}

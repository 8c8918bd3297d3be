package dev.ringmark.daemon.view;

import java.io.File;
import java.net.URI;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import org.jspecify.annotations.Nullable;

/**
 * A path in another process's view.
 *
 * @param name only for its syntax: as a file it would be this process's
 */
record ViewPath(ViewFileSystem files, Path name) implements Path {
    @Override
    public ViewFileSystem getFileSystem() {
        return files;
    }

    @Override
    public File toFile() {
        return new ViewFile(this);
    }

    @Override
    public ViewPath toAbsolutePath() {
        return wrap(Path.of("/").resolve(name));
    }

    private ViewPath wrap(Path other) {
        return new ViewPath(files, other);
    }

    private @Nullable Path wrapIfAny(@Nullable Path other) {
        return other == null ? null : wrap(other);
    }

    private static Path nameOf(Path other) {
        return other instanceof ViewPath view ? view.name : other;
    }

    @Override
    public boolean isAbsolute() {
        return name.isAbsolute();
    }

    @Override
    public @Nullable Path getRoot() {
        return wrapIfAny(name.getRoot());
    }

    @Override
    public @Nullable Path getFileName() {
        return wrapIfAny(name.getFileName());
    }

    @Override
    public @Nullable Path getParent() {
        return wrapIfAny(name.getParent());
    }

    @Override
    public int getNameCount() {
        return name.getNameCount();
    }

    @Override
    public Path getName(int index) {
        return wrap(name.getName(index));
    }

    @Override
    public Path subpath(int begin, int end) {
        return wrap(name.subpath(begin, end));
    }

    @Override
    public boolean startsWith(Path other) {
        return other.getFileSystem().equals(files) && name.startsWith(nameOf(other));
    }

    @Override
    public boolean endsWith(Path other) {
        return other.getFileSystem().equals(files) && name.endsWith(nameOf(other));
    }

    @Override
    public Path normalize() {
        return wrap(name.normalize());
    }

    @Override
    public Path resolve(Path other) {
        return wrap(name.resolve(nameOf(other)));
    }

    @Override
    public Path relativize(Path other) {
        return wrap(name.relativize(nameOf(other)));
    }

    @Override
    public int compareTo(Path other) {
        return name.compareTo(nameOf(other));
    }

    @Override
    public URI toUri() {
        return name.toUri();
    }

    @Override
    public String toString() {
        return name.toString();
    }

    @Override
    public Path toRealPath(LinkOption... options) {
        throw new UnsupportedOperationException();
    }

    @Override
    public WatchKey register(WatchService watcher, WatchEvent.Kind<?>[] events, WatchEvent.Modifier... modifiers) {
        throw new UnsupportedOperationException();
    }
}

package dev.ringmark.daemon.view;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Function;

/**
 * The queries of {@link File} for a path in another process's view. Its own name has a NUL character, so every method
 * that is not overridden fails, instead of reaching this process's file of that name.
 */
final class ViewFile extends File {
    private static final long serialVersionUID = 1;

    private final transient ViewPath path;

    ViewFile(ViewPath path) {
        super(path + "\0");
        this.path = path;
    }

    private <T> T query(Function<File, T> query, T onFailure) {
        try {
            return path.files().provider().call(path, located -> query.apply(located.toFile()));
        } catch (IOException e) {
            return onFailure;
        }
    }

    @Override
    public Path toPath() {
        return path;
    }

    @Override
    public String toString() {
        return path.toString();
    }

    @Override
    public boolean exists() {
        return query(File::exists, false);
    }

    @Override
    public boolean isDirectory() {
        return query(File::isDirectory, false);
    }

    @Override
    public long length() {
        return query(File::length, 0L);
    }

    @Override
    public long lastModified() {
        return query(File::lastModified, 0L);
    }

    @Override
    public long getUsableSpace() {
        return query(File::getUsableSpace, 0L);
    }

    @Override
    public long getTotalSpace() {
        return query(File::getTotalSpace, 0L);
    }
}

package dev.ringmark.analysis.sql.staging;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Files that are written at the same time, and share a bounded part of the heap. Not thread-safe. */
public final class Staging {
    /** Growing buffers may take twice as much. */
    private static final long MAX_BUFFERED_BYTES = 24 << 20;

    private final Path directory;
    private final List<StagedFile> files = new ArrayList<>();
    private long bufferedBytes;

    public Staging(Path directory) {
        this.directory = directory;
    }

    /** Its columns are named {@code c0}, {@code c1} and so on. */
    public StagedFile newFile(List<StagedType> columns) {
        StagedFile file = new StagedFile(this, directory.resolve("staged-" + files.size() + ".parquet"), columns);
        files.add(file);
        return file;
    }

    void buffered(long moreBytes) throws IOException {
        bufferedBytes += moreBytes;
        if (bufferedBytes > MAX_BUFFERED_BYTES) {
            for (StagedFile file : files) {
                file.flush();
            }
        }
    }

    void written(long bytes) {
        bufferedBytes -= bytes;
    }
}

package dev.ringmark.analysis;

import dev.ringmark.decoder.FileMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import net.openhft.chronicle.bytes.MappedBytesStore;
import net.openhft.chronicle.bytes.MappedFile;
import net.openhft.chronicle.core.io.ReferenceOwner;
import org.jspecify.annotations.Nullable;

/**
 * Maps large stream files with Chronicle Bytes. That takes a third of a second to load, so it loads on another thread
 * while the cursor reads with system calls, and not at all for small files or a short read of a large one.
 */
public final class ChronicleMapper implements FileMapper {
    /** On a smaller file, loading the library costs more than mapping saves. */
    private static final long LARGE_FILE_BYTES = 2L << 30;

    /** Reads of a large file, each of up to 64 KiB, that come before the library is worth loading. */
    private static final int READS_BEFORE_LOADING = 1024;

    private static final long CHUNK_BYTES = 64L << 20;

    private @Nullable CompletableFuture<Void> loading;
    private int reads;

    @Override
    public @Nullable Mapping map(Path file, long bytes) throws IOException {
        if (bytes < LARGE_FILE_BYTES) {
            return null;
        }
        if (loading == null && ++reads == READS_BEFORE_LOADING && Chronicle.canMap()) {
            loading = CompletableFuture.runAsync(() -> load(file), ChronicleMapper::inBackground);
        }
        // If it cannot be loaded, or cannot map on this file system, reads keep using system calls.
        boolean ready = loading != null && loading.isDone() && !loading.isCompletedExceptionally();
        return ready ? open(file) : null;
    }

    /** Maps at once, whatever the size. */
    static Mapping open(Path file) throws IOException {
        Chronicle.configure();
        return new Chunks(file);
    }

    private static void load(Path file) {
        try (Mapping first = open(file)) {
            first.copy(0, new byte[1], 1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void inBackground(Runnable task) {
        Thread thread = new Thread(task, "ringmark-mapper");
        thread.setDaemon(true);
        thread.start();
    }

    /** Keeps one chunk of the file mapped. */
    private static final class Chunks implements Mapping {
        private final ReferenceOwner owner = ReferenceOwner.temporary("ringmark");
        private final MappedFile file;
        private @Nullable MappedBytesStore chunk;

        Chunks(Path path) throws IOException {
            file = MappedFile.of(path.toFile(), CHUNK_BYTES, 0, true);
        }

        @Override
        public void copy(long offset, byte[] into, int length) throws IOException {
            // Touching a mapped page past the end of a truncated file would crash the JVM.
            if (file.actualSize() < offset + length) {
                throw new IOException("the file became shorter while it was being read");
            }
            for (int done = 0; done < length; ) {
                long position = offset + done;
                int count = (int) Math.min(length - done, CHUNK_BYTES - position % CHUNK_BYTES);
                chunkAt(position).read(position, into, done, count);
                done += count;
            }
        }

        @Override
        public void close() {
            releaseChunk();
            file.close();
        }

        private MappedBytesStore chunkAt(long position) throws IOException {
            MappedBytesStore mapped = chunk;
            if (mapped == null || mapped.start() != position - position % CHUNK_BYTES) {
                releaseChunk();
                mapped = file.acquireByteStore(owner, position);
                chunk = mapped;
            }
            return mapped;
        }

        private void releaseChunk() {
            if (chunk != null) {
                chunk.release(owner);
                chunk = null;
            }
        }
    }
}

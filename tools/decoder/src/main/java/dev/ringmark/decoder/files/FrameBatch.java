package dev.ringmark.decoder.files;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import dev.ringmark.format.FrameTrailer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Consecutive frames of a compressed stream, which the first thread to come decompresses in one call. */
final class FrameBatch {
    private static final int MAX_FILE_BYTES = 128 << 10;
    private static final int MAX_CONTENT_BYTES = 512 << 10;

    /** Outside the heap, since zstd holds up the garbage collector while it works on an array. */
    record Buffers(ByteBuffer frames, ByteBuffer content) {
        Buffers() {
            this(ByteBuffer.allocateDirect(MAX_FILE_BYTES), ByteBuffer.allocateDirect(MAX_CONTENT_BYTES));
        }
    }

    final long contentStart;
    final FrameTrailer last;

    private final Buffers buffers;
    private final AtomicBoolean isClaimed = new AtomicBoolean();
    private final CompletableFuture<Boolean> isWhole = new CompletableFuture<>();

    /** Reads the frames after {@code previous}, up to {@code last}, which {@link #lastAfter} gave. */
    FrameBatch(FileChannel file, FrameTrailer previous, FrameTrailer last, Buffers buffers) throws IOException {
        this.last = last;
        this.buffers = buffers;
        contentStart = previous.contentEnd();
        last.readFramesAfter(previous, file, buffers.frames());
    }

    /** The end of the longest batch that can follow. Null at the file's end and before a damaged trailer. */
    static @Nullable FrameTrailer lastAfter(FrameTrailer previous, FileChannel file, long fileBytes)
            throws IOException {
        FrameTrailer last = null;
        FrameTrailer trailer = FrameTrailer.last(file, Math.min(fileBytes, previous.end() + MAX_FILE_BYTES));
        for (; trailer != null && trailer.offset() > previous.offset(); trailer = trailer.previous(file)) {
            if (last == null && trailer.contentEnd() - previous.contentEnd() <= MAX_CONTENT_BYTES) {
                last = trailer;
            }
        }
        return previous.equals(trailer) ? last : null;
    }

    /** Does nothing if another thread has begun. */
    void decompress() {
        if (isClaimed.getAndSet(true)) {
            return;
        }
        boolean hasAll = false;
        try {
            hasAll = Zstd.decompress(buffers.content().clear(), buffers.frames()) == last.contentEnd() - contentStart;
        } catch (ZstdException damaged) {
            // The frames are then read one by one, which finds the damaged one.
        } finally {
            isWhole.complete(hasAll);
        }
    }

    boolean isDone() {
        return isWhole.isDone();
    }

    /** Waits until it is decompressed. */
    boolean isWhole() {
        return isWhole.join();
    }

    /** Copies from that offset of the stream, up to the batch's end, and returns how many bytes. */
    int copy(long offset, byte[] into, int from, int length) {
        int count = (int) Math.min(length, last.contentEnd() - offset);
        buffers.content().get((int) (offset - contentStart), into, from, count);
        return count;
    }

    /** Returns its buffers, once no other thread uses them. */
    Buffers release() {
        if (isClaimed.getAndSet(true)) {
            isWhole.join();
        }
        return buffers;
    }
}

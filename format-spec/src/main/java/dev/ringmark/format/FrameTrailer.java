package dev.ringmark.format;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * What follows each zstd frame in a compressed stream file. To zstd it is a skippable frame. Its checksum covers its own
 * offset, so it can be searched for from any place in the file, and the file needs no index.
 *
 * <pre>
 *  0 magic (32)         4 bytes that follow (32)     8 frame bytes (32)     12 content bytes (32)
 * 16 content end (64)  24 last sequence (64)        32 last time (64)       40 checksum (32)
 * </pre>
 *
 * @param offset in the file, which is where the frame ends
 * @param contentEnd the size of the decompressed stream up to the end of this frame
 * @param lastSequence that of the frame's last packet, which ends at {@code lastTimeNs}
 */
public record FrameTrailer(
        long offset, int frameBytes, int contentBytes, long contentEnd, long lastSequence, long lastTimeNs) {
    public static final String FILE_SUFFIX = ".zst";
    public static final int BYTES = 44;
    public static final int MAX_CONTENT_BYTES = 256 << 10;

    private static final int MAX_FRAME_BYTES = MAX_CONTENT_BYTES + 2048;
    private static final int MAGIC = 0x184D2A52;
    private static final int CHECKSUM_OFFSET = 40;
    private static final int SEARCH_BYTES = 8 << 10;

    /** The first whole one from {@code from} on that ends within {@code fileBytes}. */
    public static @Nullable FrameTrailer next(FileChannel file, long from, long fileBytes) throws IOException {
        ByteBuffer bytes = newBuffer(SEARCH_BYTES + BYTES - 1);
        for (long start = from; start + BYTES <= fileBytes; start += SEARCH_BYTES) {
            int last = fill(bytes, file, start, fileBytes) - BYTES;
            for (int index = 0; index <= last; index++) {
                FrameTrailer found = bytes.getInt(index) == MAGIC ? decode(bytes, index, start + index) : null;
                if (found != null) {
                    return found;
                }
            }
        }
        return null;
    }

    /** The last whole one that ends within {@code fileBytes}. */
    public static @Nullable FrameTrailer last(FileChannel file, long fileBytes) throws IOException {
        ByteBuffer bytes = newBuffer(SEARCH_BYTES + BYTES - 1);
        for (long end = fileBytes; end >= BYTES; end -= SEARCH_BYTES) {
            long start = Math.max(0, end - bytes.capacity());
            for (int index = fill(bytes, file, start, end) - BYTES; index >= 0; index--) {
                FrameTrailer found = bytes.getInt(index) == MAGIC ? decode(bytes, index, start + index) : null;
                if (found != null) {
                    return found;
                }
            }
        }
        return null;
    }

    /** The offset in the file at which the next frame starts. */
    public long end() {
        return offset + BYTES;
    }

    public long contentStart() {
        return contentEnd - contentBytes;
    }

    /** The frame before this trailer, which is short if the file has been truncated. */
    public ByteBuffer readFrame(FileChannel file) throws IOException {
        ByteBuffer frame = ByteBuffer.allocate(frameBytes);
        fill(frame, file, offset - frameBytes, offset);
        return frame.flip();
    }

    /** Fills the buffer with all from that earlier trailer's end to this one, for zstd to read. */
    public void readFramesAfter(FrameTrailer earlier, FileChannel file, ByteBuffer into) throws IOException {
        fill(into, file, earlier.end(), offset);
        into.flip();
    }

    /** The trailer right before this one's frame, if it is whole and their contents adjoin. */
    public @Nullable FrameTrailer previous(FileChannel file) throws IOException {
        long start = offset - frameBytes - BYTES;
        ByteBuffer bytes = newBuffer(BYTES);
        FrameTrailer found =
                start >= 0 && fill(bytes, file, start, start + BYTES) == BYTES ? decode(bytes, 0, start) : null;
        return found != null && found.contentEnd == contentStart() ? found : null;
    }

    public ByteBuffer encode() {
        ByteBuffer bytes = newBuffer(BYTES)
                .putInt(MAGIC)
                .putInt(BYTES - 2 * Integer.BYTES)
                .putInt(frameBytes)
                .putInt(contentBytes)
                .putLong(contentEnd)
                .putLong(lastSequence)
                .putLong(lastTimeNs);
        return bytes.putInt(checksum(bytes, 0, offset)).flip();
    }

    private static @Nullable FrameTrailer decode(ByteBuffer bytes, int index, long offset) {
        if (bytes.getInt(index + CHECKSUM_OFFSET) != checksum(bytes, index, offset)) {
            return null;
        }
        FrameTrailer trailer = new FrameTrailer(
                offset,
                bytes.getInt(index + 8),
                bytes.getInt(index + 12),
                bytes.getLong(index + 16),
                bytes.getLong(index + 24),
                bytes.getLong(index + 32));
        return trailer.isPossible() ? trailer : null;
    }

    /** The last condition keeps a small file from claiming a stream that would take years to search. */
    private boolean isPossible() {
        return frameBytes > 0
                && frameBytes <= Math.min(offset, MAX_FRAME_BYTES)
                && contentBytes > 0
                && contentBytes <= Math.min(contentEnd, MAX_CONTENT_BYTES)
                && contentEnd / MAX_CONTENT_BYTES <= end() / BYTES;
    }

    private static int checksum(ByteBuffer bytes, int index, long offset) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes.array(), bytes.arrayOffset() + index, CHECKSUM_OFFSET);
        checksum.update(newBuffer(Long.BYTES).putLong(offset).array());
        return (int) checksum.getValue();
    }

    private static int fill(ByteBuffer bytes, FileChannel file, long start, long end) throws IOException {
        bytes.clear().limit((int) Math.min(bytes.capacity(), end - start));
        while (bytes.hasRemaining() && file.read(bytes, start + bytes.position()) >= 0) {
            // Until it is full.
        }
        return bytes.position();
    }

    private static ByteBuffer newBuffer(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}

package dev.ringmark.decoder.files;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import dev.ringmark.format.FrameTrailer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads compressed stream files at any offset, and keeps the latest frame of each. What is damaged reads as zeros, so it
 * is reported and passed over like damage in a plain file.
 */
final class FrameCache {
    private static final int MAX_BYTES = 32 << 20;

    /** Within this distance a linear search beats a binary one. */
    private static final int NEAR_BYTES = 16 << 10;

    /** A stream is read ahead after that much in a row, so that a search by time decompresses nothing in vain. */
    private static final int READ_AHEAD_AFTER_BYTES = 1 << 20;

    private final ReadAhead readAhead = new ReadAhead();
    private final Map<Path, Frame> leastRecentFirst = new LinkedHashMap<>(16, 0.75f, true);
    private long cachedBytes;
    private @Nullable ZstdDecompressCtx zstd;

    /**
     * @param from it answers for the stream's bytes from here on, which is before its content if frames are missing
     * @param bytesInARow the content that has been read in order, up to its end
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Frame(long from, FrameTrailer trailer, byte[] content, int bytesInARow) {}

    void read(StreamFile file, FileChannel channel, long offset, byte[] into, int length) throws IOException {
        for (int filled = 0; filled < length; ) {
            long at = offset + filled;
            Frame latest = leastRecentFirst.get(file.path());
            if (holds(latest, at)) {
                filled += copy(latest, at, into, filled, length - filled);
            } else {
                FrameBatch batch = readAhead.batchAt(file, channel, at);
                filled += batch != null
                        ? batch.copy(at, into, filled, length - filled)
                        : copy(load(file, channel, at, latest), at, into, filled, length - filled);
            }
        }
    }

    private static boolean holds(@Nullable Frame frame, long offset) {
        return frame != null
                && offset >= frame.from()
                && offset < frame.trailer().contentEnd();
    }

    private static int copy(@Nullable Frame frame, long offset, byte[] into, int from, int length) {
        long start = frame == null ? Long.MAX_VALUE : frame.trailer().contentStart();
        int count;
        if (frame == null || offset < start) {
            count = (int) Math.min(length, start - offset);
            Arrays.fill(into, from, from + count, (byte) 0);
        } else {
            count = (int) Math.min(length, frame.trailer().contentEnd() - offset);
            System.arraycopy(frame.content(), (int) (offset - start), into, from, count);
        }
        return count;
    }

    void forget(Path file) {
        readAhead.stop(file);
        Frame frame = leastRecentFirst.remove(file);
        cachedBytes -= frame == null ? 0 : frame.content().length;
    }

    /** Frees native memory. */
    void close() {
        readAhead.close();
        leastRecentFirst.clear();
        cachedBytes = 0;
        if (zstd != null) {
            zstd.close();
            zstd = null;
        }
    }

    /** Replaces the file's latest frame with the first that ends after that offset, if there is one. */
    private @Nullable Frame load(StreamFile file, FileChannel channel, long offset, @Nullable Frame latest)
            throws IOException {
        long from = latest != null && offset > latest.from() ? latest.trailer().end() : 0;
        FrameTrailer trailer = trailerAfter(offset, channel, from, file.fileBytes());
        if (trailer == null) {
            return null;
        }
        forget(file.path());
        boolean canReuse = latest != null && latest.content().length >= trailer.contentBytes();
        byte[] content = latest != null && canReuse ? latest.content() : new byte[trailer.contentBytes()];
        decompress(trailer.readFrame(channel), content, trailer.contentBytes());
        boolean isNext = latest != null && latest.trailer().contentEnd() == trailer.contentStart();
        int bytesInARow = trailer.contentBytes() + (latest != null && isNext ? latest.bytesInARow() : 0);
        if (bytesInARow >= READ_AHEAD_AFTER_BYTES) {
            readAhead.start(file, channel, trailer);
            bytesInARow = 0;
        }
        Frame frame = new Frame(Math.min(offset, trailer.contentStart()), trailer, content, bytesInARow);
        keep(file.path(), frame);
        return frame;
    }

    private static @Nullable FrameTrailer trailerAfter(long offset, FileChannel channel, long from, long fileBytes)
            throws IOException {
        long high = fileBytes;
        FrameTrailer found = FrameTrailer.next(channel, from, fileBytes);
        while (found != null && found.contentEnd() <= offset) {
            long middle = (found.end() + high) >>> 1;
            if (high - found.end() <= NEAR_BYTES || found.contentEnd() == offset) {
                found = FrameTrailer.next(channel, found.end(), fileBytes);
                continue;
            }
            FrameTrailer probe = FrameTrailer.next(channel, middle, fileBytes);
            if (probe != null && probe.contentEnd() <= offset) {
                found = probe;
            } else {
                high = middle;
            }
        }
        return found;
    }

    private void decompress(ByteBuffer frame, byte[] content, int bytes) throws IOException {
        try {
            zstd = zstd == null ? new ZstdDecompressCtx() : zstd;
            if (zstd.decompressByteArray(content, 0, bytes, frame.array(), frame.arrayOffset(), frame.limit())
                    != bytes) {
                Arrays.fill(content, (byte) 0);
            }
        } catch (ZstdException damaged) {
            Arrays.fill(content, (byte) 0);
        } catch (LinkageError e) {
            throw new IOException("cannot load zstd (" + e.getMessage() + "); 'zstd -d' decompresses the file", e);
        }
    }

    private void keep(Path file, Frame frame) {
        Iterator<Frame> leastRecent = leastRecentFirst.values().iterator();
        for (cachedBytes += frame.content().length; cachedBytes > MAX_BYTES; leastRecent.remove()) {
            cachedBytes -= leastRecent.next().content().length;
        }
        leastRecentFirst.put(file, frame);
    }
}

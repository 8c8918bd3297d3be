package dev.ringmark.decoder.files;

import dev.ringmark.decoder.FileMapper;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The descriptors and memory that one cursor's streams share, so that neither grows with their number. */
public final class FilePool {
    /** Well under the 256 descriptors that the tightest common default allows a process. */
    public static final int MAX_OPEN_FILES = 128;

    /** Each mapping takes a second file descriptor. */
    private static final int MAX_MAPPED_FILES = 32;

    private static final int ALL_WINDOWS_BYTES = 32 << 20;

    /** Smaller windows would save less than the rest of a stream's state takes. */
    private static final int MIN_WINDOW_BYTES = 512;

    /** Larger windows save no more time in system calls, and fall out of the processor's cache. */
    private static final int MAX_WINDOW_BYTES = 64 << 10;

    private final Map<Path, FileChannel> leastRecentFirst = new LinkedHashMap<>(16, 0.75f, true);
    private final Map<Path, FileMapper.Mapping> mappings = new HashMap<>();
    private final FrameCache frames = new FrameCache();
    private final FileMapper mapper;
    private int streams = 1;
    private long reservedBytes;
    private byte[] largeWindow = new byte[0];
    private @Nullable BitInput borrower;

    public FilePool(FileMapper mapper) {
        this.mapper = mapper;
    }

    /** Sets how many streams share the memory, which sizes the windows that are reserved from now on. */
    public void expect(int streams) {
        this.streams = Math.max(1, streams);
    }

    /**
     * Reserves a window for a stream with that many bytes to read, and returns its size. The stream must release it.
     */
    public int reserveWindow(long streamBytes) {
        long share = Math.min(ALL_WINDOWS_BYTES / streams, ALL_WINDOWS_BYTES - reservedBytes);
        int bytes = (int) Math.max(MIN_WINDOW_BYTES, Math.min(Math.min(share, MAX_WINDOW_BYTES), streamBytes));
        reservedBytes += bytes;
        return bytes;
    }

    void releaseWindow(int bytes) {
        reservedBytes -= bytes;
    }

    /**
     * Lends a shared buffer for data that exceeds a stream's own window. One is enough: one stream decodes at a time.
     */
    byte[] lendLargeWindow(BitInput to, int bytes) {
        if (borrower != null) {
            borrower.forgetWindow();
        }
        borrower = to;
        if (largeWindow.length < bytes) {
            largeWindow = new byte[Integer.highestOneBit(bytes - 1) << 1];
        }
        return largeWindow;
    }

    /** Reads {@code length} bytes, or fewer if the file ends first, and returns how many. */
    int read(StreamFile file, long offset, byte[] into, int length) throws IOException {
        FileChannel channel = open(file.path());
        if (file.isCompressed()) {
            frames.read(file, channel, offset, into, length);
            return length;
        }
        // A short read of a header is not worth a mapping.
        FileMapper.Mapping mapping = length > MIN_WINDOW_BYTES ? mappingOf(file) : null;
        if (mapping != null) {
            mapping.copy(offset, into, length);
            return length;
        }
        ByteBuffer buffer = ByteBuffer.wrap(into, 0, length);
        int count = 0;
        while (buffer.hasRemaining() && count >= 0) {
            count = channel.read(buffer, offset + buffer.position());
        }
        return buffer.position();
    }

    void close(Path file) {
        frames.forget(file);
        closeDescriptors(file);
    }

    private void closeDescriptors(Path file) {
        FileMapper.Mapping mapping = mappings.remove(file);
        if (mapping != null) {
            mapping.close();
        }
        FileChannel channel = leastRecentFirst.remove(file);
        if (channel != null) {
            try {
                channel.close();
            } catch (IOException e) {
                // The file was only read, so nothing is lost.
            }
        }
    }

    public void closeAll() {
        for (Path file : List.copyOf(leastRecentFirst.keySet())) {
            close(file);
        }
        frames.close();
    }

    private FileMapper.@Nullable Mapping mappingOf(StreamFile file) throws IOException {
        FileMapper.Mapping mapping = mappings.get(file.path());
        if (mapping == null && mappings.size() < MAX_MAPPED_FILES) {
            mapping = mapper.map(file.path(), file.bytes());
            if (mapping != null) {
                mappings.put(file.path(), mapping);
            }
        }
        return mapping;
    }

    private FileChannel open(Path file) throws IOException {
        FileChannel channel = leastRecentFirst.get(file);
        if (channel == null) {
            if (leastRecentFirst.size() == MAX_OPEN_FILES) {
                closeDescriptors(leastRecentFirst.keySet().iterator().next());
            }
            channel = FileChannel.open(file);
            leastRecentFirst.put(file, channel);
        }
        return channel;
    }
}

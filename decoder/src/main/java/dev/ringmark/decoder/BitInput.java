package dev.ringmark.decoder;

import dev.ringmark.decoder.StreamException.Kind;
import dev.ringmark.decoder.TraceFinder.StreamFile;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Reads one stream file through a window that slides over it, so that a packet of any size takes no more memory than
 * its largest event. Positions are in bits from the start of the file, and nothing is read past the limit.
 */
final class BitInput {
    /** The most that must be in memory at once: one event's fields. */
    static final int MAX_HELD_BYTES = 16 << 20;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** Spare bytes after a window let every integer be read with one 64-bit load. */
    private static final int SLACK_BYTES = Long.BYTES;

    private static final byte[] NO_WINDOW = {};

    private final StreamFile file;
    private final FilePool pool;
    private final int windowBytes;
    private byte[] ownWindow = NO_WINDOW;
    private byte[] window = NO_WINDOW;
    private long windowStart;
    private long windowEnd;
    private long packetStart;
    private long limit;
    private long position;

    /** Takes over a window that is reserved in the pool. */
    BitInput(StreamFile file, FilePool pool, int windowBytes) {
        this.windowBytes = windowBytes;
        this.file = file;
        this.pool = pool;
    }

    StreamFile file() {
        return file;
    }

    /** Moves to a packet, from whose start alignments count. Its size is not known yet, so the file's is the limit. */
    void startPacket(long start) {
        packetStart = start;
        limit = file.bytes() * Byte.SIZE;
        seek(start);
    }

    void limit(long end) {
        limit = end;
    }

    long position() {
        return position;
    }

    long remaining() {
        return limit - position;
    }

    void seek(long to) {
        if (to < windowStart) {
            forgetWindow();
        }
        position = to;
    }

    void align(int bits) {
        position += (packetStart - position) & (bits - 1);
    }

    void skip(long bits) {
        checkRemaining(bits);
        position += bits;
    }

    /** Reads an unsigned integer of 1 to 64 bits. */
    long read(int bits, boolean bigEndian) {
        int index = load(bits);
        int before = (int) position & 7;
        position += bits;
        long word = (long) LONGS.get(window, index);
        int overhang = before + bits - Long.SIZE;
        if (bigEndian) {
            long value = (Long.reverseBytes(word) << before) >>> (Long.SIZE - bits);
            return overhang <= 0 ? value : value | ((window[index + Long.BYTES] & 0xFF) >>> (Byte.SIZE - overhang));
        }
        long value = overhang <= 0
                ? word >>> before
                : (word >>> before) | ((long) window[index + Long.BYTES] << (Long.SIZE - before));
        return value & (-1L >>> (Long.SIZE - bits));
    }

    /** Counts the bytes before the next NUL, without moving. */
    int lengthBeforeNul() {
        int length = 0;
        while (true) {
            int index = load((length + 1L) * Byte.SIZE);
            long available = (Math.min(windowEnd, limit) - position) / Byte.SIZE;
            for (; length < available; length++) {
                if (window[index + length] == 0) {
                    return length;
                }
            }
        }
    }

    /** Brings the next bits into memory without moving, and returns where they start in {@link #window}. */
    int load(long bits) {
        checkRemaining(bits);
        if (position + bits > windowEnd) {
            slide(bits);
        }
        return (int) ((position - windowStart) >>> 3);
    }

    /** Makes sure that all from {@code start} to the position is in memory, so that reading it again cannot fail. */
    void holdFrom(long start) {
        long end = position;
        if (start < windowStart || end > windowEnd || end > limit) {
            seek(start);
            load(end - start);
            position = end;
        }
    }

    byte[] window() {
        return window;
    }

    void forgetWindow() {
        windowStart = 0;
        windowEnd = 0;
    }

    void close() {
        forgetWindow();
        window = NO_WINDOW;
        ownWindow = NO_WINDOW;
        pool.releaseWindow(windowBytes);
        pool.close(file.path());
    }

    private void checkRemaining(long bits) {
        if (bits > limit - position) {
            throw new StreamException(Kind.OVERRUN, "an event runs past the end of its packet");
        }
    }

    private void slide(long bits) {
        long firstByte = position >>> 3;
        long needed = ((position + bits + 7) >>> 3) - firstByte;
        if (needed > MAX_HELD_BYTES) {
            throw new StreamException("an event is larger than the limit of " + (MAX_HELD_BYTES >> 20) + " MiB");
        }
        long wanted = windowBytes;
        if (needed > wanted) {
            // Twice as much, so that the search for a string's end takes few reads.
            wanted = Math.min(2 * needed, MAX_HELD_BYTES);
            window = pool.lendLargeWindow(this, (int) wanted + SLACK_BYTES);
        } else {
            if (ownWindow.length == 0) {
                ownWindow = new byte[(int) Math.min(wanted, file.bytes()) + SLACK_BYTES];
            }
            window = ownWindow;
        }
        int count;
        try {
            count = pool.read(file.path(), firstByte, window, (int) Math.min(wanted, file.bytes() - firstByte));
        } catch (IOException e) {
            throw new StreamException(Kind.FILE_FAILED, IoErrors.describe(e));
        }
        if (count < needed) {
            throw new StreamException(Kind.FILE_FAILED, "the file became shorter while it was being read");
        }
        windowStart = firstByte * Byte.SIZE;
        windowEnd = (firstByte + count) * Byte.SIZE;
    }
}

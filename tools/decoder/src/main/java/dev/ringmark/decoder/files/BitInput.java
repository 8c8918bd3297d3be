package dev.ringmark.decoder.files;

import dev.ringmark.decoder.files.StreamException.Kind;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Reads one stream file through a window that slides over it, so that a packet of any size takes no more memory than
 * its largest event. Positions are in bits from the start of the file, and nothing is read past the limit.
 */
public final class BitInput {
    /** The most that must be in memory at once: one event's fields. */
    public static final int MAX_HELD_BYTES = 16 << 20;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** Spare bytes after a window let every integer be read with one 64-bit load. */
    public static final int SLACK_BYTES = Long.BYTES;

    /** Eight would not tell the zeros that a crash leaves from a header that starts with a 64-bit id of 0. */
    public static final int ZERO_CHECK_BYTES = 2 * Long.BYTES;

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

    /** The lesser of the limit and the window's end. */
    private long ready;

    private @Nullable AtomicLong progress;
    private long passedBytes;

    /** Takes over a window that is reserved in the pool. */
    public BitInput(StreamFile file, FilePool pool, int windowBytes) {
        this.windowBytes = windowBytes;
        this.file = file;
        this.pool = pool;
    }

    /** Adds each of the file's bytes to the total once, when the position passes it or the input closes. */
    public void countProgressIn(AtomicLong total) {
        progress = total;
    }

    public StreamFile file() {
        return file;
    }

    /**
     * Moves to a packet, from whose start alignments count. Its size is not known yet, so the limit is the file's end.
     */
    public void startPacket(long start) {
        packetStart = start;
        limit(file.bytes() * Byte.SIZE);
        seek(start);
    }

    public void limit(long end) {
        limit = end;
        ready = Math.min(windowEnd, limit);
    }

    public long position() {
        return position;
    }

    public long remaining() {
        return limit - position;
    }

    public void seek(long to) {
        if (to < windowStart) {
            forgetWindow();
        }
        position = to;
    }

    public void align(int bits) {
        position += (packetStart - position) & (bits - 1);
    }

    public void skip(long bits) {
        checkRemaining(bits);
        position += bits;
    }

    /** Whether the position is byte-aligned, and the next bits are in memory and within the limit. */
    public boolean holdsAtByte(long bits) {
        return (position & 7) == 0 && position + bits <= ready;
    }

    public void skipLoaded(long bits) {
        position += bits;
    }

    /** Eight bytes at that offset in bits, as a little-endian number. Only the loaded bytes are valid. */
    public long peekWord(int offset) {
        return (long) LONGS.get(window, (int) ((position + offset - windowStart) >>> 3));
    }

    /** Whether {@link #ZERO_CHECK_BYTES} at that offset in bits are in memory, and not all zeros. */
    public boolean holdsNonZero(long offset) {
        return holdsAtByte(offset + (long) ZERO_CHECK_BYTES * Byte.SIZE)
                && !isZeros(window, (int) ((position + offset - windowStart) >>> 3));
    }

    /** Whether {@link #ZERO_CHECK_BYTES} of a window are all zeros. */
    public static boolean isZeros(byte[] window, int index) {
        return word(window, index) == 0 && word(window, index + Long.BYTES) == 0;
    }

    /** Reads an unsigned integer of 1 to 64 bits. */
    public long read(int bits, boolean bigEndian) {
        load(bits);
        long value = peek(0, bits, bigEndian);
        position += bits;
        return value;
    }

    /** The same at that offset from the position, without moving. The bits must be loaded. */
    public long peek(long offset, int bits, boolean bigEndian) {
        long start = position + offset - windowStart;
        int index = (int) (start >>> 3);
        int before = (int) start & 7;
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
    public int lengthBeforeNul() {
        int length = 0;
        while (true) {
            int index = load((length + 1L) * Byte.SIZE);
            int end = readyIndex();
            length = indexOfNul(window, index + length, end) - index;
            if (index + length < end) {
                return length;
            }
        }
    }

    /** The first NUL in that range of a window, or else {@code end}. */
    public static int indexOfNul(byte[] window, int start, int end) {
        for (int at = start; at < end; at += Long.BYTES) {
            long word = word(window, at);
            // Of the bytes that borrow in the subtraction, the lowest is a zero.
            long zeros = (word - 0x0101010101010101L) & ~word & 0x8080808080808080L;
            if (zeros != 0) {
                return Math.min(end, at + (Long.numberOfTrailingZeros(zeros) >>> 3));
            }
        }
        return end;
    }

    /** Eight bytes of a window as a little-endian number. */
    public static long word(byte[] window, int index) {
        return (long) LONGS.get(window, index);
    }

    /** Where the position is in {@link #window}, once it is loaded. */
    public int windowIndex() {
        return (int) ((position - windowStart) >>> 3);
    }

    /** The end of the whole bytes in {@link #window} that may be read. */
    public int readyIndex() {
        return (int) ((ready - windowStart) >>> 3);
    }

    /** Brings the next bits into memory without moving, and returns where they start in {@link #window}. */
    public int load(long bits) {
        if (bits > ready - position) {
            checkRemaining(bits);
            slide(bits);
        }
        return (int) ((position - windowStart) >>> 3);
    }

    /** Makes sure that all from {@code start} to the position is in memory, so that reading it again cannot fail. */
    public void holdFrom(long start) {
        long end = position;
        if (start < windowStart || end > windowEnd || end > limit) {
            seek(start);
            load(end - start);
            position = end;
        }
    }

    /** Gives {@code copy} the bytes from the packet's start to the position, which it can then read with no file. */
    public void copyPacketStart(BitInput copy) {
        holdFrom(packetStart);
        int bytes = (int) ((position - packetStart + 7) >>> 3);
        if (copy.window.length < bytes + SLACK_BYTES) {
            copy.window = new byte[bytes + SLACK_BYTES];
        }
        System.arraycopy(window, (int) ((packetStart - windowStart) >>> 3), copy.window, 0, bytes);
        copy.windowEnd = (long) bytes * Byte.SIZE;
        copy.limit(position - packetStart);
    }

    /** The distance from the packet's start to the position. */
    public long positionInPacket() {
        return position - packetStart;
    }

    /** Makes a copy read these bits of an array with slack. They began that far into their packet. */
    public void replay(byte[] bytes, long start, long end, long startInPacket) {
        window = bytes;
        windowEnd = end;
        limit(end);
        packetStart = start - startInPacket;
        position = start;
    }

    /** An input for {@link #replay} and {@link #copyPacketStart}, which needs no closing. */
    public BitInput newCopy() {
        return new BitInput(file, pool, 0);
    }

    public byte[] window() {
        return window;
    }

    void forgetWindow() {
        windowStart = 0;
        windowEnd = 0;
        ready = 0;
    }

    public void close() {
        passUpTo(file.bytes());
        forgetWindow();
        window = NO_WINDOW;
        ownWindow = NO_WINDOW;
        pool.releaseWindow(windowBytes);
        pool.close(file.path());
    }

    private void passUpTo(long bytes) {
        if (progress != null && bytes > passedBytes) {
            progress.addAndGet(bytes - passedBytes);
            passedBytes = bytes;
        }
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
        passUpTo(firstByte);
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
            count = pool.read(file, firstByte, window, (int) Math.min(wanted, file.bytes() - firstByte));
        } catch (IOException e) {
            throw new StreamException(Kind.FILE_FAILED, IoErrors.describe(e));
        }
        if (count < needed) {
            throw new StreamException(Kind.FILE_FAILED, "the file became shorter while it was being read");
        }
        windowStart = firstByte * Byte.SIZE;
        windowEnd = (firstByte + count) * Byte.SIZE;
        ready = Math.min(windowEnd, limit);
    }
}

package dev.ringmark.decoder.fields;

import dev.ringmark.decoder.files.BitInput;
import dev.ringmark.decoder.files.StreamException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.Arrays;

/** Collects the bits of a packet for a file. Positions count from the packet's start, as alignments do. */
public final class BitOutput {
    /** Only a damaged trace has an alignment that needs more. */
    private static final int MAX_PENDING_BYTES = 4 * BitInput.MAX_HELD_BYTES;

    private static final byte[] NOTHING = {};

    private byte[] pending = NOTHING;
    private long writtenBits;
    private long position;

    /** Overwrites bits of an array with the low bits of a value. */
    public static void put(byte[] bytes, long position, long value, int bits, boolean bigEndian) {
        for (int done = 0; done < bits; ) {
            int index = (int) ((position + done) >>> 3);
            int used = (int) (position + done) & 7;
            int count = Math.min(Byte.SIZE - used, bits - done);
            int mask = (1 << count) - 1;
            int part = (int) (value >>> (bigEndian ? bits - done - count : done)) & mask;
            int shift = bigEndian ? Byte.SIZE - used - count : used;
            bytes[index] = (byte) ((bytes[index] & ~(mask << shift)) | (part << shift));
            done += count;
        }
    }

    public long position() {
        return position;
    }

    public int pendingBytes() {
        return (int) ((position - writtenBits) >>> 3);
    }

    /** Starts a packet, once the one before is written. */
    public void restart() {
        pending = NOTHING;
        writtenBits = 0;
        position = 0;
    }

    /** Discards the pending bits after that position. */
    public void truncate(long to) {
        position = to;
    }

    public void align(int bits) {
        reserve(-position & (bits - 1));
        position = FieldReader.alignUp(position, bits);
    }

    public void write(long value, int bits, boolean bigEndian) {
        reserve(bits);
        put(pending, position - writtenBits, value, bits, bigEndian);
        position += bits;
    }

    /** This and the next method need a byte-aligned position. */
    public void write(byte[] bytes, int offset, int length) {
        reserve((long) length * Byte.SIZE);
        System.arraycopy(bytes, offset, pending, pendingBytes(), length);
        position += (long) length * Byte.SIZE;
    }

    void copyBytes(BitInput input, int length) {
        int offset = input.load((long) length * Byte.SIZE);
        write(input.window(), offset, length);
        input.skip((long) length * Byte.SIZE);
    }

    /** Appends the complete bytes to the file, and frees their memory. */
    public void drainTo(RandomAccessFile file) throws IOException {
        int whole = pendingBytes();
        file.write(pending, 0, whole);
        pending = (position & 7) == 0 ? NOTHING : new byte[] {pending[whole]};
        writtenBits += (long) whole * Byte.SIZE;
    }

    private void reserve(long bits) {
        long needed = (position + bits - writtenBits + 7) >>> 3;
        if (needed > MAX_PENDING_BYTES) {
            throw new StreamException("an event with its padding is too large to copy");
        }
        if (needed > pending.length) {
            pending = Arrays.copyOf(pending, (int) Math.max(needed, Math.max(256, 2L * pending.length)));
        }
    }
}

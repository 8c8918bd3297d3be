package dev.ringmark.analysis.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import net.openhft.chronicle.bytes.Bytes;

/** Writes the wire format of Protocol Buffers, for field numbers that the caller knows. */
final class Protobuf {
    private static final int VARINT = 0;
    private static final int FIXED_64 = 1;
    private static final int DELIMITED = 2;
    private static final int BITS_PER_BYTE = 7;
    private static final int MORE = 0x80;

    private final Bytes<byte[]> bytes;

    /**
     * Each call to {@link #bytes} costs as much as dozens of stores, so small writes are buffered here until a message
     * is whole.
     */
    private final byte[] pending = new byte[256];

    private int pendingSize;
    private int[] openBodies = new int[8];
    private int depth;

    Protobuf(Bytes<byte[]> bytes) {
        this.bytes = bytes;
    }

    /** For booleans, enumerations, and integers that are not zigzag-encoded. */
    Protobuf integer(int field, long value) {
        tag(field, VARINT);
        varint(value);
        return this;
    }

    Protobuf real(int field, double value) {
        return fixed64(field, Double.doubleToRawLongBits(value));
    }

    Protobuf fixed64(int field, long bits) {
        tag(field, FIXED_64);
        for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
            put((int) (bits >>> shift));
        }
        return this;
    }

    Protobuf text(int field, String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        tag(field, DELIMITED);
        varint(utf8.length);
        return encoded(utf8);
    }

    /** Adds whole fields that were written before. */
    Protobuf encoded(byte[] fields) {
        if (fields.length < pending.length - pendingSize) {
            System.arraycopy(fields, 0, pending, pendingSize, fields.length);
            pendingSize += fields.length;
        } else {
            flush();
            bytes.write(fields);
        }
        return this;
    }

    /** Starts a nested message, and reserves one byte for its length, which is enough for most. */
    Protobuf begin(int field) {
        tag(field, DELIMITED);
        put(0);
        if (depth == openBodies.length) {
            openBodies = Arrays.copyOf(openBodies, 2 * depth);
        }
        openBodies[depth++] = (int) bytes.writePosition() + pendingSize;
        return this;
    }

    Protobuf end() {
        int body = openBodies[--depth];
        int written = (int) bytes.writePosition();
        int length = written + pendingSize - body;
        if (length < MORE && body > written) {
            pending[body - written - 1] = (byte) length;
        } else if (length < MORE) {
            bytes.writeByte(body - 1, (byte) length);
        } else {
            flush();
            byte[] moved = Arrays.copyOfRange(bytes.underlyingObject(), body, body + length);
            bytes.writePosition(body - 1);
            varint(length);
            encoded(moved);
        }
        if (depth == 0) {
            flush();
        }
        return this;
    }

    private void tag(int field, int wireType) {
        varint(field << 3 | wireType);
    }

    private void varint(long value) {
        long rest = value;
        for (; (rest & -MORE) != 0; rest >>>= BITS_PER_BYTE) {
            put((int) rest | MORE);
        }
        put((int) rest);
    }

    private void put(int oneByte) {
        pending[pendingSize++] = (byte) oneByte;
        if (pendingSize == pending.length) {
            flush();
        }
    }

    private void flush() {
        bytes.write(pending, 0, pendingSize);
        pendingSize = 0;
    }
}

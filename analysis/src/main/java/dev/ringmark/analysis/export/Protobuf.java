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
        tag(field, FIXED_64);
        long bits = Double.doubleToRawLongBits(value);
        for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
            bytes.writeByte((byte) (bits >>> shift));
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
        bytes.write(fields);
        return this;
    }

    /** Starts a message within the present one, and leaves the one byte that most lengths take. */
    Protobuf begin(int field) {
        tag(field, DELIMITED);
        bytes.writeByte((byte) 0);
        if (depth == openBodies.length) {
            openBodies = Arrays.copyOf(openBodies, 2 * depth);
        }
        openBodies[depth++] = (int) bytes.writePosition();
        return this;
    }

    Protobuf end() {
        int body = openBodies[--depth];
        int length = (int) bytes.writePosition() - body;
        if (length < MORE) {
            bytes.writeByte(body - 1, (byte) length);
        } else {
            byte[] moved = Arrays.copyOfRange(bytes.underlyingObject(), body, body + length);
            bytes.writePosition(body - 1);
            varint(length);
            bytes.write(moved);
        }
        return this;
    }

    private void tag(int field, int wireType) {
        varint(field << 3 | wireType);
    }

    /** Chronicle's stop-bit form is the same, but for negative numbers. */
    private void varint(long value) {
        if (value >= 0) {
            bytes.writeStopBit(value);
            return;
        }
        for (int shift = 0; shift < Long.SIZE - 1; shift += BITS_PER_BYTE) {
            bytes.writeByte((byte) (value >>> shift | MORE));
        }
        bytes.writeByte((byte) 1);
    }
}

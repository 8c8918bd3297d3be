package dev.ringmark.recorder.bytecode;

import java.io.ByteArrayOutputStream;

/** Part of a class file. The methods are named after the types of the JVM specification. */
final class Bytes extends ByteArrayOutputStream {
    Bytes u1(int value) {
        write(value);
        return this;
    }

    Bytes u2(int value) {
        return u1(value >> Byte.SIZE).u1(value);
    }

    Bytes u4(int value) {
        return u2(value >> Short.SIZE).u2(value);
    }

    Bytes append(Bytes other) {
        write(other.buf, 0, other.count);
        return this;
    }

    void setU2(int offset, int value) {
        buf[offset] = (byte) (value >> Byte.SIZE);
        buf[offset + 1] = (byte) value;
    }
}

package dev.ringmark.analysis.sql.staging;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Deque;

/** Writes a structure in Thrift's compact protocol. Its fields must come in order, at most 15 numbers apart. */
final class Thrift {
    static final int I32 = 5;
    static final int BINARY = 8;
    static final int STRUCT = 12;

    private static final int I64 = 6;
    private static final int LIST = 9;
    private static final int LONG_LIST = 15;

    private final Buffer out = new Buffer();
    private final Deque<Integer> outerFields = new ArrayDeque<>();
    private int lastField;

    Thrift i32(int field, int value) {
        return header(field, I32).item(value);
    }

    Thrift i64(int field, long value) {
        return header(field, I64).item(value);
    }

    Thrift text(int field, String value) {
        return header(field, BINARY).item(value);
    }

    Thrift beginStruct(int field) {
        return header(field, STRUCT).beginItem();
    }

    /** That many items must follow. */
    Thrift list(int field, int itemType, long items) {
        header(field, LIST);
        out.putByte((int) Math.min(items, LONG_LIST) << 4 | itemType);
        if (items >= LONG_LIST) {
            out.putVarint(items);
        }
        return this;
    }

    Thrift item(long value) {
        out.putVarint(value << 1 ^ value >> (Long.SIZE - 1));
        return this;
    }

    Thrift item(String value) {
        byte[] utf8 = value.getBytes(UTF_8);
        out.putVarint(utf8.length);
        out.put(utf8);
        return this;
    }

    Thrift beginItem() {
        outerFields.push(lastField);
        lastField = 0;
        return this;
    }

    /** Ends a structure, which may be the outermost. */
    Thrift end() {
        out.putByte(0);
        lastField = outerFields.isEmpty() ? 0 : outerFields.pop();
        return this;
    }

    /** Returns its size. */
    int writeTo(OutputStream stream) throws IOException {
        return out.writeTo(stream);
    }

    private Thrift header(int field, int type) {
        out.putByte((field - lastField) << 4 | type);
        lastField = field;
        return this;
    }
}

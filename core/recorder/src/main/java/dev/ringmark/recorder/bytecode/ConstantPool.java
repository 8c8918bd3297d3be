package dev.ringmark.recorder.bytecode;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/** A class file's constant pool, as in section 4.4 of the JVM specification. Each method returns an entry's index. */
final class ConstantPool {
    static final int FIELD = 9;
    static final int METHOD = 10;
    static final int INTERFACE_METHOD = 11;

    private static final int UTF8 = 1;
    private static final int INTEGER = 3;
    private static final int LONG = 5;
    private static final int CLASS = 7;
    private static final int STRING = 8;
    private static final int NAME_AND_TYPE = 12;

    private final Bytes entries = new Bytes();
    private final Map<String, Integer> texts = new HashMap<>();

    /** Keyed by the tag in the high 32 bits and the content in the low. */
    private final Map<Long, Integer> others = new HashMap<>();

    private int next = 1;

    /** For ASCII, which is all that the names of Ringmark's own classes have. */
    int text(String text) {
        Integer index = texts.get(text);
        if (index == null) {
            entries.u1(UTF8).u2(text.length()).writeBytes(text.getBytes(StandardCharsets.US_ASCII));
            index = next++;
            texts.put(text, index);
        }
        return index;
    }

    int type(String className) {
        return entry(CLASS, text(className.replace('.', '/')));
    }

    int string(String text) {
        return entry(STRING, text(text));
    }

    int member(int tag, int owner, String name, String descriptor) {
        return entry(tag, (owner << Short.SIZE) | entry(NAME_AND_TYPE, (text(name) << Short.SIZE) | text(descriptor)));
    }

    int integer(int value) {
        return entry(INTEGER, value);
    }

    int longInteger(long value) {
        entries.u1(LONG).u4((int) (value >> Integer.SIZE)).u4((int) value);
        next += 2;
        return next - 2;
    }

    void writeTo(Bytes file) {
        file.u2(next).append(entries);
    }

    private int entry(int tag, int content) {
        Long key = ((long) tag << Integer.SIZE) | Integer.toUnsignedLong(content);
        Integer index = others.get(key);
        if (index == null) {
            if (tag == CLASS || tag == STRING) {
                entries.u1(tag).u2(content);
            } else {
                entries.u1(tag).u4(content);
            }
            index = next++;
            others.put(key, index);
        }
        return index;
    }
}

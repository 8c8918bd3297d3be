package dev.ringmark.format;

import java.util.List;
import java.util.Locale;
import java.util.UUID;

/** How a field's value is stored in an event. */
public sealed interface FieldType {
    FieldType BOOL = new Bool();
    FieldType TEXT = new Text();

    /** The bytes that every value takes: for text those of its length, and for what may be null those of its tag. */
    int fixedBytes();

    /** An integer, with the base in which readers should show it. */
    record Int(int fixedBytes, boolean signed, boolean bigEndian, int base) implements FieldType {
        public Int {
            if (Integer.bitCount(fixedBytes) != 1 || fixedBytes < 1 || fixedBytes > Long.BYTES) {
                throw new IllegalArgumentException("an integer has 1, 2, 4 or 8 bytes, not " + fixedBytes);
            }
            if (base != 8 && base != 10 && base != 16) {
                throw new IllegalArgumentException("an integer's base is 8, 10 or 16, not " + base);
            }
        }
    }

    /** An IEEE 754 binary32 or binary64 number. */
    record Real(int fixedBytes) implements FieldType {
        public Real {
            if (fixedBytes != Float.BYTES && fixedBytes != Double.BYTES) {
                throw new IllegalArgumentException("a floating-point number has 4 or 8 bytes, not " + fixedBytes);
            }
        }
    }

    /** One byte, 0 or 1. */
    record Bool() implements FieldType {
        @Override
        public int fixedBytes() {
            return 1;
        }
    }

    /** One byte, which is the position of a label. Only {@link KernelEvents} have one. */
    record Enumeration(List<String> labels) implements FieldType {
        @Override
        public int fixedBytes() {
            return 1;
        }
    }

    /** A length and that many bytes; see {@link TextLayout}. */
    record Text() implements FieldType {
        @Override
        public int fixedBytes() {
            return TextLayout.LENGTH_BYTES;
        }
    }

    /** A tag of one byte, and then the value unless the tag is 0. */
    sealed interface MaybeNull extends FieldType {
        /** The label of tag 1 in the metadata, from which readers know what the value means. */
        String option();

        @Override
        default int fixedBytes() {
            return 1;
        }
    }

    /** A number or a boolean. */
    record Boxed(FieldType value) implements MaybeNull {
        public Boxed {
            checkScalar(value);
        }

        @Override
        public String option() {
            return "value";
        }
    }

    /** The count of elements that were cut off the end (32), the count of those that follow (16), and those. */
    record Array(FieldType element) implements MaybeNull {
        /** As for text. */
        public static final int MAX_BYTES = TextLayout.MAX_BYTES;

        public static final int COUNTS_BYTES = Integer.BYTES + Short.BYTES;

        public Array {
            checkScalar(element);
        }

        @Override
        public String option() {
            return element.fixedBytes() == 1 && element instanceof Int ? "bytes" : "array";
        }
    }

    /** A nested record's fields, one after the other. */
    record Struct(List<Field> fields) implements MaybeNull {
        /** How deeply records may nest below the event's own. */
        public static final int MAX_DEPTH = 8;

        public Struct {
            fields = List.copyOf(fields);
            EventType.checkFields(fields);
        }

        @Override
        public String option() {
            return "record";
        }
    }

    /** A JDK value type that is stored as two integers. */
    enum Pair implements MaybeNull {
        /** The high and the low 64 bits. */
        UUID,
        /** Signed seconds since 1970 (64), and nanoseconds to add (32). */
        INSTANT,
        /** Signed seconds (64), and nanoseconds to add (32). */
        DURATION;

        public List<Field> parts() {
            if (this == UUID) {
                FieldType half = new Int(Long.BYTES, false, false, 16);
                return List.of(new Field("high", half), new Field("low", half));
            }
            return List.of(
                    new Field("seconds", new Int(Long.BYTES, true, false, 10)),
                    new Field("nanos", new Int(Integer.BYTES, false, false, 10)));
        }

        @Override
        public String option() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private static void checkScalar(FieldType type) {
        if (type instanceof Text || type instanceof MaybeNull) {
            throw new IllegalArgumentException("a box or an array holds numbers or booleans");
        }
    }
}

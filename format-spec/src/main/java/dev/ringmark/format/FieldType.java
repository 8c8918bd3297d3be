package dev.ringmark.format;

/** How a field's value is stored in an event. */
public sealed interface FieldType {
    FieldType BOOL = new Bool();
    FieldType TEXT = new Text();

    /** The bytes that every value takes; for text, those of its length. */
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

    /** A length and that many bytes; see {@link TextLayout}. */
    record Text() implements FieldType {
        @Override
        public int fixedBytes() {
            return TextLayout.LENGTH_BYTES;
        }
    }
}

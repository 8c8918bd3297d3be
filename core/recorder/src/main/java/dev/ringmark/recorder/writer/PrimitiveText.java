package dev.ringmark.recorder.writer;

/** How to format a primitive as a text field. It is formatted in the ring's scratch builder, to allocate no string. */
enum PrimitiveText {
    INTEGER,
    REAL,
    CODE_POINT;

    /** More than the longest, such as {@code -2.2250738585072014E-308}. */
    static final int MAX_BYTES = 32;

    /** Formats the bits into {@code scratch}, replacing its content. */
    CharSequence spell(long bits, StringBuilder scratch) {
        scratch.setLength(0);
        if (this == INTEGER) {
            return scratch.append(bits);
        } else if (this == REAL) {
            return scratch.append(Double.longBitsToDouble(bits));
        } else if (Character.isBmpCodePoint((int) bits)) {
            return scratch.append((char) bits);
        }
        return scratch.append(Character.highSurrogate((int) bits)).append(Character.lowSurrogate((int) bits));
    }
}

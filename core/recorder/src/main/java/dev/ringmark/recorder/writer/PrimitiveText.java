package dev.ringmark.recorder.writer;

/** How a primitive becomes the text of a field. It is spelled out only in the ring, so no string is allocated. */
enum PrimitiveText {
    INTEGER,
    REAL,
    CODE_POINT;

    /** More than the longest, such as {@code -2.2250738585072014E-308}. */
    static final int MAX_BYTES = 32;

    /** Replaces what {@code scratch} holds. */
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

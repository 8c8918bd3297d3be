package dev.ringmark.format;

/** Stored text: an unsigned 16-bit length, then that many bytes of UTF-8. */
public final class TextLayout {
    public static final int LENGTH_BYTES = 2;

    /** Leaves room for a whole event in the smallest packet, and bounds the time that one field takes. */
    public static final int MAX_BYTES = 4096;

    /** Ends text that was cut to the limit. */
    public static final char CUT_MARK = '…';

    private TextLayout() {}

    /**
     * The bytes that stand for null. No UTF-8 text holds 0xFF, and readers that know nothing of this stop at the NUL
     * and show {@code null}.
     */
    public static byte[] nullBytes() {
        return new byte[] {'n', 'u', 'l', 'l', 0, (byte) 0xFF};
    }
}

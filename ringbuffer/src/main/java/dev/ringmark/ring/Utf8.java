package dev.ringmark.ring;

import dev.ringmark.format.TextLayout;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Encodes text straight into a ring, without allocating, in time bounded by the limit rather than by the text. */
public final class Utf8 {
    /** Replaces a lone surrogate. */
    static final char REPLACEMENT = '\uFFFD';

    public static final int MAX_BYTES_PER_CHAR = 3;

    /** How much {@link #putAscii} copies at a time. */
    static final int ASCII_SCRATCH_BYTES = 256;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long HIGH_BITS = 0x8080808080808080L;
    private static final int CUT_MARK_BYTES = 3;

    /** Changes no index, but stops C2 from treating the loop as counted and tuning it for thousands of iterations. */
    private static final int UNCOUNTED = Short.MAX_VALUE;

    /** For text up to this long, reserving the worst case wastes little and saves a pass. */
    private static final int SHORT_TEXT_CHARS = 64;

    private Utf8() {}

    /** An upper bound on what {@link #put} will write. */
    public static int maxBytes(CharSequence text, int limit) {
        int chars = text.length();
        return Math.min(limit, chars <= SHORT_TEXT_CHARS ? chars * MAX_BYTES_PER_CHAR : measure(text, limit));
    }

    /** Writes the text, truncated and marked if it exceeds {@code limit} bytes, and returns the offset of its end. */
    public static int put(ByteBuffer out, int offset, CharSequence text, int limit) {
        int chars = text.length();
        if (chars > limit / MAX_BYTES_PER_CHAR && measure(text, limit) > limit) {
            int end = putFrom(out, offset, text, 0, offset + limit - CUT_MARK_BYTES);
            return putCodePoint(out, end, TextLayout.CUT_MARK);
        }
        for (int i = 0; i < chars; i++) {
            char c = text.charAt(i);
            if (c >= 0x80) {
                return putFrom(out, offset + i, text, i, offset + limit);
            }
            out.put(offset + i, (byte) c);
        }
        return offset + chars;
    }

    /**
     * Copies text eight bytes at a time, so it may write up to eight bytes past the end. Returns false if the text is
     * too long or not ASCII, and then the caller must write it with {@link #put}.
     */
    static boolean putAscii(ByteBuffer out, int offset, String text, byte[] scratch) {
        int chars = text.length();
        if (chars > TextLayout.MAX_BYTES || !isLatin1(text)) {
            return false;
        }
        return chars < Long.BYTES ? putWithinWord(out, offset, text) : putBlocks(out, offset, text, scratch);
    }

    /** For text this short, loading from the scratch array would stall on the copy for longer than this loop takes. */
    private static boolean putWithinWord(ByteBuffer out, int offset, String text) {
        long word = 0;
        for (int at = 0; at < text.length(); at = (at + 1) & UNCOUNTED) {
            word |= (long) text.charAt(at) << (at * Byte.SIZE);
        }
        out.putLong(offset, word);
        return (word & HIGH_BITS) == 0;
    }

    private static boolean putBlocks(ByteBuffer out, int offset, String text, byte[] scratch) {
        int chars = text.length();
        int from = 0;
        for (; chars - from > ASCII_SCRATCH_BYTES; from += ASCII_SCRATCH_BYTES) {
            if (!putBlock(out, offset + from, text, from, ASCII_SCRATCH_BYTES, scratch)) {
                return false;
            }
        }
        return putBlock(out, offset + from, text, from, chars - from, scratch);
    }

    @SuppressWarnings("deprecation") // The only way to a string's bytes that does not allocate.
    private static boolean putBlock(ByteBuffer out, int offset, String text, int from, int chars, byte[] scratch) {
        text.getBytes(from, from + chars, scratch, 0);
        long seen = 0;
        long word = 0;

        for (int at = 0; at < chars; at = (at + Long.BYTES) & UNCOUNTED) {
            seen |= word;
            word = (long) WORDS.get(scratch, at);
            out.putLong(offset + at, word);
        }
        // The shift drops the stale bytes that the scratch array has after the text.
        return ((seen | (word << (-chars * Byte.SIZE))) & HIGH_BITS) == 0;
    }

    /** For a compact (Latin-1) string, the JIT compiler proves that the test never fails and removes the loop. */
    private static boolean isLatin1(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 0xFF) {
                return false;
            }
        }
        return true;
    }

    /** The text's size, or some number above {@code limit}. */
    private static int measure(CharSequence text, int limit) {
        int bytes = 0;
        for (int i = 0; i < text.length() && bytes <= limit; ) {
            int codePoint = codePointAt(text, i);
            bytes += bytesOf(codePoint);
            i += Character.charCount(codePoint);
        }
        return bytes;
    }

    private static int putFrom(ByteBuffer out, int offset, CharSequence text, int firstChar, int endOffset) {
        int at = offset;
        for (int i = firstChar; i < text.length(); ) {
            int codePoint = codePointAt(text, i);
            if (at + bytesOf(codePoint) > endOffset) {
                break;
            }
            at = putCodePoint(out, at, codePoint);
            i += Character.charCount(codePoint);
        }
        return at;
    }

    private static int codePointAt(CharSequence text, int index) {
        int codePoint = Character.codePointAt(text, index);
        return codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE ? REPLACEMENT : codePoint;
    }

    private static int bytesOf(int codePoint) {
        return codePoint < 0x80 ? 1 : codePoint < 0x800 ? 2 : codePoint < 0x10000 ? 3 : 4;
    }

    private static int putCodePoint(ByteBuffer out, int offset, int codePoint) {
        int bytes = bytesOf(codePoint);
        int leadingOnes = bytes == 1 ? 0 : 0xFF00 >> bytes;
        out.put(offset, (byte) (leadingOnes | (codePoint >> (6 * (bytes - 1)))));
        for (int i = 1; i < bytes; i++) {
            out.put(offset + i, (byte) (0x80 | ((codePoint >> (6 * (bytes - 1 - i))) & 0x3F)));
        }
        return offset + bytes;
    }
}

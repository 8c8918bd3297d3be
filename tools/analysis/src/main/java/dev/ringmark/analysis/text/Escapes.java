package dev.ringmark.analysis.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.HexFormat;

/** Escapes traced text, so that it cannot break a line, control a terminal or reorder the text around it. */
public final class Escapes {
    private static final HexFormat HEX = HexFormat.of();
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long EACH_BYTE = 0x0101010101010101L;
    private static final Literal[] TERMINAL_ASCII = escapedAscii(false);
    private static final Literal[] JSON_ASCII = escapedAscii(true);

    private Escapes() {}

    /** Escapes control characters, and the backslash so that an escape is never ambiguous. */
    public static String forTerminal(String text) {
        return escape(text, false);
    }

    /** A JSON string with its quotes, which is also safe on a terminal. */
    public static String jsonString(String text) {
        return '"' + escape(text, true) + '"';
    }

    /** Appends text for a terminal, with U+FFFD for bytes that are not UTF-8. */
    public static void appendForTerminal(LineBuffer line, byte[] utf8, int offset, int length) {
        append(line, utf8, offset, offset + length, false);
    }

    /** Appends a JSON string, with U+FFFD for bytes that are not UTF-8. */
    public static void appendJsonString(LineBuffer line, byte[] utf8, int offset, int length) {
        append(line.ascii('"'), utf8, offset, offset + length, true);
        line.ascii('"');
    }

    /** Copies up to eight bytes a step, and decodes only from the first character past ASCII that needs an escape. */
    private static void append(LineBuffer line, byte[] utf8, int start, int end, boolean json) {
        int at = start;
        while (at < end) {
            long word = wordAt(utf8, at);
            int size = Math.min(leadingPlainBytes(word), end - at);
            if (size == 0 && (byte) word >= 0) {
                line.literal((json ? JSON_ASCII : TERMINAL_ASCII)[(byte) word]);
                at++;
                continue;
            }
            size = size > 0 ? size : safeSequenceBytes(utf8, at, end);
            if (size == 0) {
                line.text(escape(new String(utf8, at, end - at, UTF_8), json));
                return;
            }
            line.word(word, size);
            at += size;
        }
    }

    /** In little-endian order, with zeros past the array's end. */
    private static long wordAt(byte[] bytes, int at) {
        if (at <= bytes.length - Long.BYTES) {
            return (long) LONGS.get(bytes, at);
        }
        long word = 0;
        for (int i = bytes.length - 1; i >= at; i--) {
            word = word << Byte.SIZE | Byte.toUnsignedLong(bytes[i]);
        }
        return word;
    }

    /**
     * Counts printable ASCII up to a quote or a backslash. Any other byte has its top bit set in one of the terms, and
     * only such a byte carries or borrows, which cannot change those before it.
     */
    private static int leadingPlainBytes(long word) {
        long others = word
                | (word + EACH_BYTE)
                | (word - ' ' * EACH_BYTE)
                | ((word ^ '"' * EACH_BYTE) - EACH_BYTE)
                | ((word ^ '\\' * EACH_BYTE) - EACH_BYTE);
        return Long.numberOfTrailingZeros(others & 0x80 * EACH_BYTE) >>> 3;
    }

    /** The length of the well-formed sequence of several bytes that starts there and needs no escape, or else 0. */
    private static int safeSequenceBytes(byte[] utf8, int at, int end) {
        int size = Integer.numberOfLeadingZeros(~utf8[at] << 24);
        if (size < 2 || size > 4 || size > end - at) {
            return 0;
        }
        int code = utf8[at] & (0x7F >> size);
        for (int i = at + 1; i < at + size; i++) {
            if ((utf8[i] & 0xC0) != 0x80) {
                return 0;
            }
            code = (code << 6) | (utf8[i] & 0x3F);
        }
        boolean safe = size == 4
                ? Character.isSupplementaryCodePoint(code)
                : code >= (size == 2 ? 0x80 : 0x800) && !Character.isSurrogate((char) code) && !isUnsafe((char) code);
        return safe ? size : 0;
    }

    static boolean isPlain(byte[] utf8, int offset, int length) {
        for (int i = offset; i < offset + length; i++) {
            byte b = utf8[i];
            if (b < ' ' || b == 0x7F || b == '"' || b == '\\') {
                return false;
            }
        }
        return true;
    }

    private static Literal[] escapedAscii(boolean json) {
        Literal[] escaped = new Literal[0x80];
        for (char c = 0; c < escaped.length; c++) {
            escaped[c] = Literal.of(escape(String.valueOf(c), json));
        }
        return escaped;
    }

    private static String escape(String text, boolean json) {
        StringBuilder escaped = new StringBuilder(text.length() + 16);
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            switch (c) {
                case '\n' -> escaped.append("\\n");
                case '\r' -> escaped.append("\\r");
                case '\t' -> escaped.append("\\t");
                case '\\' -> escaped.append("\\\\");
                case '"' -> escaped.append(json ? "\\\"" : "\"");
                default -> {
                    if (!isUnsafe(c)) {
                        escaped.append(c);
                    } else if (c < 0x80 && !json) {
                        escaped.append("\\x").append(HEX.toHexDigits((byte) c));
                    } else {
                        escaped.append("\\u").append(HEX.toHexDigits(c));
                    }
                }
            }
        }
        return escaped.toString();
    }

    /** Controls, line and paragraph separators, and the embeddings, overrides and isolates of bidirectional text. */
    static boolean isUnsafe(char c) {
        return Character.isISOControl(c) || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    }
}

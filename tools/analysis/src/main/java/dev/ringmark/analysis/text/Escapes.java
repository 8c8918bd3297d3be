package dev.ringmark.analysis.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;

/** Escapes traced text, so that it cannot break a line, control a terminal or reorder the text around it. */
public final class Escapes {
    private static final HexFormat HEX = HexFormat.of();
    private static final byte[][] TERMINAL_CONTROLS = escapedControls(false);
    private static final byte[][] JSON_CONTROLS = escapedControls(true);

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

    /** Works on bytes, and decodes only from the first character past ASCII's controls that needs an escape. */
    private static void append(LineBuffer line, byte[] utf8, int start, int end, boolean json) {
        int copied = start;
        int at = start;
        while (at < end) {
            byte b = utf8[at];
            if (b == '\\' || (json && b == '"')) {
                line.bytes(utf8, copied, at - copied).ascii('\\');
                copied = at;
            }
            if (b >= 0 && b < ' ') {
                line.bytes(utf8, copied, at - copied).bytes((json ? JSON_CONTROLS : TERMINAL_CONTROLS)[b]);
                copied = ++at;
                continue;
            }
            int size = b >= ' ' && b != 0x7F ? 1 : safeSequenceBytes(utf8, at, end);
            if (size == 0) {
                break;
            }
            at += size;
        }
        line.bytes(utf8, copied, at - copied);
        if (at < end) {
            line.text(escape(new String(utf8, at, end - at, UTF_8), json));
        }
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

    private static byte[][] escapedControls(boolean json) {
        byte[][] escaped = new byte[' '][];
        for (char c = 0; c < escaped.length; c++) {
            escaped[c] = escape(String.valueOf(c), json).getBytes(UTF_8);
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

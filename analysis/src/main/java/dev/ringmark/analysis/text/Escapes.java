package dev.ringmark.analysis.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;

/** Keeps traced text from ending a line, driving a terminal or reordering what stands around it. */
public final class Escapes {
    private static final HexFormat HEX = HexFormat.of();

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
        if (isPlain(utf8, offset, length)) {
            line.bytes(utf8, offset, length);
        } else {
            line.text(forTerminal(new String(utf8, offset, length, UTF_8)));
        }
    }

    /** Appends a JSON string, with U+FFFD for bytes that are not UTF-8. */
    public static void appendJsonString(LineBuffer line, byte[] utf8, int offset, int length) {
        if (isPlain(utf8, offset, length)) {
            line.ascii('"').bytes(utf8, offset, length).ascii('"');
        } else {
            line.text(jsonString(new String(utf8, offset, length, UTF_8)));
        }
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

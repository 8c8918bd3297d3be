package dev.ringmark.analysis.text;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Writes text as an RFC 4180 CSV field, safe from spreadsheet formula injection and terminal escape sequences. */
public final class Csv {
    /** With the full-width forms, which spreadsheets in East Asian locales take too. */
    private static final String FORMULA_STARTS = "=+-@\uFF1D\uFF0B\uFF0D\uFF20";

    private Csv() {}

    /** Appends the text in quotes, with U+FFFD for bytes that are not UTF-8. */
    public static void appendText(LineBuffer line, byte[] utf8, int offset, int length) {
        if (Escapes.isPlain(utf8, offset, length) && (length == 0 || isHarmlessStart(utf8[offset]))) {
            line.ascii('"').bytes(utf8, offset, length).ascii('"');
        } else {
            appendText(line, new String(utf8, offset, length, UTF_8));
        }
    }

    /** Appends the text in quotes, so that empty text differs from null, which is an empty field. */
    public static void appendText(LineBuffer line, String text) {
        line.text(field(text));
    }

    public static String field(String text) {
        StringBuilder field = new StringBuilder(text.length() + 3).append('"');
        String start = text.stripLeading();
        if (!start.isEmpty() && FORMULA_STARTS.indexOf(start.charAt(0)) >= 0) {
            field.append('\'');
        }
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '"') {
                field.append("\"\"");
            } else if (c != '\n' && c != '\t' && Escapes.isUnsafe(c)) {
                field.append(Escapes.forTerminal(String.valueOf(c)));
            } else {
                field.append(c);
            }
        }
        return field.append('"').toString();
    }

    private static boolean isHarmlessStart(byte first) {
        return first != ' ' && FORMULA_STARTS.indexOf(first) < 0;
    }
}

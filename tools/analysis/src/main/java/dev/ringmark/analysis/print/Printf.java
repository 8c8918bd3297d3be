package dev.ringmark.analysis.print;

import dev.ringmark.analysis.text.Escapes;
import dev.ringmark.format.marker.Conversion;
import java.util.Locale;

/**
 * Shows one value as C's {@code printf} would in the C locale. Widths and precisions of text count characters, not
 * bytes. As in Java, the flag {@code ,} (or {@code '}) groups thousands and {@code (} encloses a negative number.
 */
final class Printf {
    private Printf() {}

    /**
     * A decimal conversion shows the value that is stored, whatever its sign; the others show its {@code bits} bits.
     */
    static String integer(Conversion conversion, long value, boolean signed, int bits) {
        char letter = conversion.letter();
        if (letter == 'c') {
            return text(conversion, character(value));
        }
        boolean showsSign = letter == 'd' || letter == 'i';
        boolean negative = showsSign && signed && value < 0;
        long magnitude = negative ? -value : value & (-1L >>> (Long.SIZE - bits));
        int radix = showsSign || letter == 'u' ? 10 : letter == 'o' ? 8 : 16;
        String digits = magnitude == 0 && conversion.precision() == 0 ? "" : Long.toUnsignedString(magnitude, radix);
        digits = "0".repeat(Math.max(0, conversion.precision() - digits.length())) + digits;
        String prefix = "";
        if (radix == 10) {
            digits = grouped(conversion, digits);
            prefix = showsSign ? sign(conversion, negative) : "";
        } else if (radix == 8) {
            prefix = has(conversion, '#') && !digits.startsWith("0") ? "0" : "";
        } else if (letter == 'p' || (has(conversion, '#') && magnitude != 0)) {
            prefix = "0x";
        }
        return number(conversion, prefix, digits, conversion.precision() == Conversion.NONE);
    }

    static String real(Conversion conversion, double value, boolean binary32) {
        String sign = sign(conversion, !Double.isNaN(value) && Math.copySign(1, value) < 0);
        if (!Double.isFinite(value)) {
            return number(conversion, sign, Double.isNaN(value) ? "nan" : "inf", false);
        }
        String digits = RealDigits.of(conversion, Math.abs(value), binary32);
        return Character.toLowerCase(conversion.letter()) == 'a'
                ? number(conversion, sign + "0x", digits, true)
                : number(conversion, sign, grouped(conversion, digits), true);
    }

    /** Cuts before escaping and pads after it, so that no escape is cut and columns still line up. */
    static String text(Conversion conversion, String value) {
        int precision = conversion.letter() == 'c' ? Conversion.NONE : conversion.precision();
        boolean cut = precision != Conversion.NONE && value.codePointCount(0, value.length()) > precision;
        String kept = cut ? value.substring(0, value.offsetByCodePoints(0, precision)) : value;
        return padded(conversion, Escapes.forTerminal(inCase(conversion, kept)));
    }

    private static String character(long value) {
        boolean valid = value >= 0
                && value <= Character.MAX_CODE_POINT
                && (value < Character.MIN_SURROGATE || value > Character.MAX_SURROGATE);
        return Character.toString(valid ? (int) value : 0xFFFD);
    }

    private static String sign(Conversion conversion, boolean negative) {
        if (negative) {
            return has(conversion, '(') ? "(" : "-";
        }
        return has(conversion, '+') ? "+" : has(conversion, ' ') ? " " : "";
    }

    private static String grouped(Conversion conversion, String digits) {
        if (!has(conversion, ',') && !has(conversion, '\'')) {
            return digits;
        }
        int whole = 0;
        while (whole < digits.length() && Character.isDigit(digits.charAt(whole))) {
            whole++;
        }
        StringBuilder text = new StringBuilder(digits);
        for (int at = whole - 3; at > 0; at -= 3) {
            text.insert(at, ',');
        }
        return text.toString();
    }

    private static String number(Conversion conversion, String prefix, String digits, boolean mayPadWithZeros) {
        String rest = prefix.startsWith("(") ? digits + ")" : digits;
        int zeros = mayPadWithZeros && has(conversion, '0') && !has(conversion, '-')
                ? Math.max(0, conversion.width() - prefix.length() - rest.length())
                : 0;
        return padded(conversion, inCase(conversion, prefix + "0".repeat(zeros) + rest));
    }

    private static String padded(Conversion conversion, String text) {
        String padding = " ".repeat(Math.max(0, conversion.width() - text.codePointCount(0, text.length())));
        return has(conversion, '-') ? text + padding : padding + text;
    }

    private static String inCase(Conversion conversion, String text) {
        return Character.isUpperCase(conversion.letter()) ? text.toUpperCase(Locale.ROOT) : text;
    }

    private static boolean has(Conversion conversion, char flag) {
        return conversion.flags().indexOf(flag) >= 0;
    }
}

package dev.ringmark.analysis.print;

import dev.ringmark.analysis.text.Escapes;
import dev.ringmark.format.marker.Conversion;
import java.util.Locale;

/** Shows one value by the rule under "Showing values" in {@code format-spec/marker-format.md}. */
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
        long magnitude = negative ? -value : value & (-1L >>> (Long.SIZE - shownBits(conversion, value, bits)));
        int radix = showsSign || letter == 'u' ? 10 : letter == 'o' ? 8 : 16;
        String digits = magnitude == 0 && conversion.precision() == 0 ? "" : Long.toUnsignedString(magnitude, radix);
        digits = "0".repeat(Math.max(0, conversion.precision() - digits.length())) + digits;
        // Java has no precision for integers, so with one the prefixes are C's.
        boolean isJava = conversion.precision() == Conversion.NONE;
        String prefix = "";
        if (radix == 10) {
            digits = grouped(conversion, digits);
            prefix = showsSign ? sign(conversion, negative) : "";
        } else if (radix == 8) {
            prefix = has(conversion, '#') && (isJava || !digits.startsWith("0")) ? "0" : "";
        } else if (letter == 'p' || (has(conversion, '#') && (isJava || magnitude != 0))) {
            prefix = "0x";
        }
        return number(conversion, prefix, digits, isJava);
    }

    static String real(Conversion conversion, double value) {
        if (Double.isNaN(value)) {
            return number(conversion, "", "NaN", false);
        }
        String sign = sign(conversion, Math.copySign(1, value) < 0);
        if (Double.isInfinite(value)) {
            return number(conversion, sign, "Infinity", false);
        }
        String digits = RealDigits.of(conversion, Math.abs(value));
        return Character.toLowerCase(conversion.letter()) == 'a'
                ? number(conversion, sign + "0x", digits, true)
                : number(conversion, sign, grouped(conversion, digits), true);
    }

    /** Cuts before escaping and pads after it, so that no escape is cut and columns still line up. */
    static String text(Conversion conversion, String value) {
        int end = conversion.letter() == 'c' ? Conversion.NONE : conversion.precision();
        String kept = end == Conversion.NONE || end >= value.length()
                ? value
                : value.substring(0, Character.isLowSurrogate(value.charAt(end)) ? end - 1 : end);
        return padded(conversion, Escapes.forTerminal(inCase(conversion, kept)));
    }

    /** Java would cut it to the precision, as {@code nu} for {@code %.2f}, and show {@code false} for {@code %b}. */
    static String nullValue(Conversion conversion) {
        return padded(conversion, inCase(conversion, "null"));
    }

    /**
     * The recorder widens every integer to a {@code long}. A format such as {@code %02x} is written for one Java type,
     * so its width gives back the type of a negative value.
     */
    private static int shownBits(Conversion conversion, long value, int storedBits) {
        if (value >= 0
                || conversion.statesType()
                || conversion.precision() != Conversion.NONE
                || Character.toLowerCase(conversion.letter()) != 'x'
                || !has(conversion, '0')) {
            return storedBits;
        }
        int bits = 4 * (conversion.width() - (has(conversion, '#') ? "0x".length() : 0));
        boolean isJavaType = bits == Byte.SIZE || bits == Short.SIZE || bits == Integer.SIZE;
        return isJavaType && value >> (bits - 1) == -1 ? bits : storedBits;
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
        String padding = " ".repeat(Math.max(0, conversion.width() - text.length()));
        return has(conversion, '-') ? text + padding : padding + text;
    }

    private static String inCase(Conversion conversion, String text) {
        return Character.isUpperCase(conversion.letter()) ? text.toUpperCase(Locale.ROOT) : text;
    }

    private static boolean has(Conversion conversion, char flag) {
        return conversion.flags().indexOf(flag) >= 0;
    }
}

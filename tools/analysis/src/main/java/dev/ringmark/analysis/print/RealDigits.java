package dev.ringmark.analysis.print;

import dev.ringmark.analysis.text.LineBuffer;
import dev.ringmark.analysis.text.Reals;
import dev.ringmark.format.marker.Conversion;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;

/**
 * The digits that {@code String.format} gives a finite number: its shortest decimal, rounded half up. Calling that
 * would be slower, and before JDK 21 it starts from a decimal that is not always the shortest.
 */
final class RealDigits {
    static final int DEFAULT_PRECISION = 6;

    /** Below this, a whole number and a half has at most 15 digits, so it is the shortest decimal of its double. */
    private static final double QUICK_LIMIT = 1e14;

    private static final int[] POWERS_OF_TEN = {
        1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000, 1_000_000_000
    };

    private RealDigits() {}

    /**
     * Appends any number with that many decimals as {@code %f} would, if double arithmetic can decide the rounding. It
     * can for nearly every usual number, and is many times faster than exact arithmetic.
     */
    static boolean appendFixed(LineBuffer line, double value, int decimals) {
        if (decimals < 1 || decimals >= POWERS_OF_TEN.length) {
            return false;
        }
        int scale = POWERS_OF_TEN[decimals];
        double magnitude = Math.abs(value);
        double scaled = magnitude * scale;
        if (!(scaled < QUICK_LIMIT)) {
            return false;
        }
        long below = (long) scaled;
        // The division gives the double of the decimal tie, and shortest decimals are ordered as their doubles are.
        long nearest = below + (magnitude >= ((double) below + 0.5) / scale ? 1 : 0);
        long whole = nearest / scale;
        if (Math.copySign(1, value) < 0) {
            line.ascii('-');
        }
        line.decimal(whole, true).ascii('.').digits(nearest - whole * scale, decimals);
        return true;
    }

    /** For a number that is not negative. In lower case, and without the {@code 0x} of {@code %a}. */
    static String of(Conversion conversion, double value) {
        char letter = Character.toLowerCase(conversion.letter());
        boolean hasPrecision = conversion.precision() != Conversion.NONE;
        if (letter == 'a') {
            String format = hasPrecision ? "%." + conversion.precision() + "a" : "%a";
            return String.format(Locale.ROOT, format, value).substring("0x".length());
        }
        boolean keepPoint = conversion.flags().indexOf('#') >= 0;
        int precision = hasPrecision ? conversion.precision() : DEFAULT_PRECISION;
        BigDecimal decimal = value == 0 ? BigDecimal.ZERO : new BigDecimal(Reals.shortest(value, false));
        return switch (letter) {
            case 'e' -> scientific(decimal, precision, keepPoint);
            case 'g' -> general(decimal, Math.max(1, precision), keepPoint);
            default -> fixed(decimal, precision, keepPoint);
        };
    }

    private static String fixed(BigDecimal value, int decimals, boolean keepPoint) {
        String digits = value.setScale(decimals, RoundingMode.HALF_UP).toPlainString();
        return decimals == 0 && keepPoint ? digits + "." : digits;
    }

    private static String scientific(BigDecimal value, int decimals, boolean keepPoint) {
        BigDecimal rounded = rounded(value, decimals + 1);
        String digits = rounded.unscaledValue().toString();
        int exponent = exponent(rounded);
        return digits.charAt(0)
                + (decimals > 0 || keepPoint ? "." : "")
                + digits.substring(1)
                + "0".repeat(decimals + 1 - digits.length())
                + (exponent < 0 ? "e-" : "e+")
                + (Math.abs(exponent) < 10 ? "0" : "")
                + Math.abs(exponent);
    }

    private static String general(BigDecimal value, int significant, boolean keepPoint) {
        int exponent = exponent(rounded(value, significant));
        return exponent >= -4 && exponent < significant
                ? fixed(value, significant - 1 - exponent, keepPoint)
                : scientific(value, significant - 1, keepPoint);
    }

    private static BigDecimal rounded(BigDecimal value, int significant) {
        return value.round(new MathContext(significant, RoundingMode.HALF_UP));
    }

    private static int exponent(BigDecimal value) {
        return value.precision() - value.scale() - 1;
    }
}

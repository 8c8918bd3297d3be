package dev.ringmark.analysis.print;

import dev.ringmark.analysis.text.LineBuffer;
import dev.ringmark.analysis.text.Reals;
import dev.ringmark.format.marker.Conversion;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/**
 * The digits that C's floating-point conversions give a finite number that is not negative. Java's formatter is no
 * substitute: it rounds twice, and has another {@code %g}.
 */
final class RealDigits {
    private static final int DEFAULT_PRECISION = 6;
    private static final int FRACTION_BITS = 52;
    private static final int FRACTION_HEX_DIGITS = FRACTION_BITS / 4;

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
        double scaled = Math.abs(value) * scale;
        double nearest = Math.rint(scaled);
        // Below 2^52 a half is a double, so the product's own rounding may reach one but cannot cross it.
        if (!(scaled < 0x1p52) || Math.abs(scaled - nearest) == 0.5) {
            return false;
        }
        long whole = (long) nearest / scale;
        if (Math.copySign(1, value) < 0) {
            line.ascii('-');
        }
        line.decimal(whole, true).ascii('.').digits((int) ((long) nearest - whole * scale), decimals);
        return true;
    }

    /** In lower case, and without the {@code 0x} of {@code %a}. */
    static String of(Conversion conversion, double value, boolean binary32) {
        boolean keepPoint = conversion.flags().indexOf('#') >= 0;
        boolean hasPrecision = conversion.precision() != Conversion.NONE;
        int precision = hasPrecision ? conversion.precision() : DEFAULT_PRECISION;
        return switch (Character.toLowerCase(conversion.letter())) {
            case 'e' -> scientific(value, precision, keepPoint);
            case 'g' -> general(value, Math.max(1, precision), keepPoint);
            case 'a' -> hexadecimal(value, conversion.precision(), keepPoint);
            default -> hasPrecision ? fixed(value, precision, keepPoint) : lossless(value, binary32);
        };
    }

    /** Departs from C, whose six decimals would show a small number as zero. */
    private static String lossless(double value, boolean binary32) {
        String shortest = Reals.shortest(value, binary32);
        if (shortest.indexOf('E') < 0) {
            return shortest;
        }
        String plain = new BigDecimal(shortest).stripTrailingZeros().toPlainString();
        return plain.indexOf('.') < 0 ? plain + ".0" : plain;
    }

    private static String fixed(double value, int decimals, boolean keepPoint) {
        String digits =
                new BigDecimal(value).setScale(decimals, RoundingMode.HALF_EVEN).toPlainString();
        return decimals == 0 && keepPoint ? digits + "." : digits;
    }

    private static String scientific(double value, int decimals, boolean keepPoint) {
        BigDecimal rounded = rounded(value, decimals + 1);
        String digits = rounded.unscaledValue().toString();
        String fraction = digits.substring(1) + "0".repeat(decimals + 1 - digits.length());
        int exponent = exponent(rounded);
        return digits.charAt(0)
                + pointAnd(fraction, keepPoint)
                + (exponent < 0 ? "e-" : "e+")
                + (Math.abs(exponent) < 10 ? "0" : "")
                + Math.abs(exponent);
    }

    private static String general(double value, int significant, boolean keepZeros) {
        int exponent = exponent(rounded(value, significant));
        String text = exponent >= -4 && exponent < significant
                ? fixed(value, significant - 1 - exponent, keepZeros)
                : scientific(value, significant - 1, keepZeros);
        int point = text.indexOf('.');
        if (keepZeros || point < 0) {
            return text;
        }
        int end = text.indexOf('e') < 0 ? text.length() : text.indexOf('e');
        String fraction = withoutTrailingZeros(text.substring(point + 1, end));
        return text.substring(0, point) + pointAnd(fraction, false) + text.substring(end);
    }

    private static String hexadecimal(double value, int precision, boolean keepPoint) {
        int exponent = value == 0 ? 0 : Math.max(Double.MIN_EXPONENT, Math.getExponent(value));
        int kept = precision == Conversion.NONE ? FRACTION_HEX_DIGITS : Math.min(precision, FRACTION_HEX_DIGITS);
        long significand = (long) Math.rint(Math.scalb(value, 4 * kept - exponent));
        String digits = Long.toHexString(significand);
        digits = "0".repeat(kept + 1 - digits.length()) + digits;
        String fraction = precision == Conversion.NONE
                ? withoutTrailingZeros(digits.substring(1))
                : digits.substring(1) + "0".repeat(precision - kept);
        return digits.charAt(0) + pointAnd(fraction, keepPoint) + (exponent < 0 ? "p" : "p+") + exponent;
    }

    private static BigDecimal rounded(double value, int significant) {
        return new BigDecimal(value).round(new MathContext(significant, RoundingMode.HALF_EVEN));
    }

    private static int exponent(BigDecimal value) {
        return value.precision() - value.scale() - 1;
    }

    private static String pointAnd(String fraction, boolean keepPoint) {
        return fraction.isEmpty() && !keepPoint ? "" : "." + fraction;
    }

    private static String withoutTrailingZeros(String digits) {
        int end = digits.length();
        while (end > 0 && digits.charAt(end - 1) == '0') {
            end--;
        }
        return digits.substring(0, end);
    }
}

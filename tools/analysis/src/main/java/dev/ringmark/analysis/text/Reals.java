package dev.ringmark.analysis.text;

import com.fasterxml.jackson.core.io.NumberOutput;

/** The shortest decimal that reads back as the same number. Before JDK 19, {@code toString} may add a digit. */
public final class Reals {
    // Numbers in this range are written without an exponent.
    private static final double LEAST_PLAIN = 1e-3;
    private static final double PLAIN_LIMIT = 1e7;

    private static final int BINARY32_FRACTION_BITS = 23;
    private static final int BINARY64_FRACTION_BITS = 52;

    /** A plain number has at most 19 decimals. */
    private static final long[] POWERS_OF_FIVE = new long[20];

    static {
        POWERS_OF_FIVE[0] = 1;
        for (int i = 1; i < POWERS_OF_FIVE.length; i++) {
            POWERS_OF_FIVE[i] = 5 * POWERS_OF_FIVE[i - 1];
        }
    }

    private Reals() {}

    public static String shortest(double value, boolean binary32) {
        return binary32 ? NumberOutput.toString((float) value, true) : NumberOutput.toString(value, true);
    }

    /** Appends the same, and allocates nothing for a number that needs no exponent. */
    public static void appendShortest(LineBuffer line, double value, boolean binary32) {
        double magnitude = Math.abs(value);
        if (!(magnitude >= LEAST_PLAIN && magnitude < PLAIN_LIMIT) && magnitude != 0) {
            line.ascii(shortest(value, binary32));
            return;
        }
        if (Double.doubleToRawLongBits(value) < 0) {
            line.ascii('-');
        }
        long whole = (long) magnitude;
        line.decimal(whole, true).ascii('.');
        if (magnitude == (double) whole) {
            line.ascii('0');
        } else {
            appendFraction(line, magnitude, binary32 ? BINARY32_FRACTION_BITS : BINARY64_FRACTION_BITS);
        }
    }

    /**
     * Takes the fewest decimals whose last is finer than the gap between neighbouring numbers. Then 1 to 10 decimals of
     * that length read back as this number, and at most one of them ends in a zero. That one is the shortest; if there
     * is none, the nearest is taken. The arithmetic is exact.
     */
    private static void appendFraction(LineBuffer line, double magnitude, int fractionBits) {
        int binaryPlaces = fractionBits - Math.getExponent(magnitude);
        long significand = (Double.doubleToRawLongBits(magnitude) << 11 | Long.MIN_VALUE) >>> (63 - fractionBits);
        long fraction = significand & ((1L << binaryPlaces) - 1);
        // 1233 / 4096 is log10(2).
        int decimals = ((binaryPlaces * 1233) >> 12) + 1;

        // From here on, 1 << shift stands for one in the last decimal.
        int shift = binaryPlaces - decimals;
        long gap = POWERS_OF_FIVE[decimals];
        long product = fraction * gap;
        long below = Math.multiplyHigh(fraction, gap) << 1 << (63 - shift) | product >>> shift;
        long rest = product & ((1L << shift) - 1);

        long lastDigit = below % 10;
        long aboveTen = (lastDigit << shift) + rest;
        long digits;
        if (2 * aboveTen < gap) {
            digits = below - lastDigit;
        } else if (2 * ((10L << shift) - aboveTen) < gap) {
            digits = below - lastDigit + 10;
        } else {
            // A tie goes to the even digit.
            digits = below + (2 * rest + (below & 1) > 1L << shift ? 1 : 0);
        }
        line.digits(digits, decimals).cutTrailingZeros();
    }
}

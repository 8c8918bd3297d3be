package dev.ringmark.analysis.text;

import java.math.BigDecimal;
import java.math.MathContext;

/** Spells a number of nanoseconds in the largest unit that leaves a whole part, as in {@code 1.957541 ms}. */
public final class Nanos {
    private static final String[] UNITS = {" ns", " us", " ms", " s"};
    private static final int DIGITS_PER_UNIT = 3;
    private static final MathContext THREE_DIGITS = new MathContext(3);

    private Nanos() {}

    public static String exact(long ns) {
        return spell(BigDecimal.valueOf(ns));
    }

    /** Appends what {@link #exact} gives for a number that is not negative, without allocating. */
    public static void appendExact(LineBuffer line, long ns) {
        int unit = 0;
        int scale = 1;
        for (; unit < UNITS.length - 1 && ns >= 1000L * scale; unit++) {
            scale *= 1000;
        }
        long whole = ns / scale;
        int fraction = (int) (ns - whole * scale);
        line.decimal(whole, true);
        if (fraction != 0) {
            int decimals = unit * DIGITS_PER_UNIT;
            for (; fraction % 10 == 0; fraction /= 10) {
                decimals--;
            }
            line.ascii('.').digits(fraction, decimals);
        }
        line.ascii(UNITS[unit]);
    }

    /** To three significant digits. */
    public static String rounded(long ns) {
        return spell(BigDecimal.valueOf(ns).round(THREE_DIGITS));
    }

    private static String spell(BigDecimal ns) {
        int unit = Math.min((ns.precision() - ns.scale() - 1) / DIGITS_PER_UNIT, UNITS.length - 1);
        return ns.movePointLeft(unit * DIGITS_PER_UNIT).stripTrailingZeros().toPlainString() + UNITS[unit];
    }
}

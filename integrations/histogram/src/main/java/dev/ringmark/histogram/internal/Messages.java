package dev.ringmark.histogram.internal;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;

/** What this module says on standard error. */
final class Messages {
    private static final List<String> UNITS = List.of("ns", "us", "ms", "s");
    private static final MathContext THREE_DIGITS = new MathContext(3);

    private Messages() {}

    /** Prints one line, with terminal control characters made harmless. */
    static void print(String message) {
        System.err.println("ringmark: " + message.replaceAll("\\p{Cc}", "?"));
    }

    static String duration(long nanos) {
        BigDecimal value = new BigDecimal(nanos, THREE_DIGITS);
        int thousands = Math.min((value.toPlainString().length() - 1) / 3, UNITS.size() - 1);
        return value.movePointLeft(3 * thousands).stripTrailingZeros().toPlainString() + " " + UNITS.get(thousands);
    }
}

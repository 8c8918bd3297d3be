package dev.ringmark.options;

import dev.ringmark.format.Durations;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses sampling shares and rate limits. */
public final class Rates {
    private Rates() {}

    /** At most so many events in each period. */
    public record Limit(int events, long periodNs) {
        public static final Limit NONE = new Limit(0, 0);

        private static final int MAX_EVENTS = 1_000_000_000;
        private static final long MIN_PERIOD_NS = TimeUnit.MILLISECONDS.toNanos(1);

        /** Reads {@code 1000/s}, {@code 10k/min}, {@code 5/100ms}, a bare number for one second, or {@code off}. */
        static Limit parse(String text) {
            Matcher rate = Pattern.compile("(\\d{1,10})\\s*([kKM]?)\\s*(?:/\\s*(\\d?)(.*))?")
                    .matcher(text.replace("_", ""));
            if (text.equalsIgnoreCase("off")) {
                return NONE;
            } else if (!rate.matches()) {
                throw new IllegalArgumentException("\"" + text + "\" is not a rate; write it like 1000/s or 5/100ms");
            }
            long events = Long.parseLong(rate.group(1))
                    * (rate.group(2).isEmpty() ? 1 : rate.group(2).equals("M") ? 1_000_000 : 1000);
            String period =
                    rate.group(4) == null ? "1s" : (rate.group(3).isEmpty() ? "1" : rate.group(3)) + rate.group(4);
            long periodNs = Durations.parseNs(period);
            if (events < 1 || events > MAX_EVENTS || periodNs < MIN_PERIOD_NS) {
                throw new IllegalArgumentException(
                        "a rate has 1 to " + MAX_EVENTS + " events in a period of at least 1ms, not \"" + text + "\"");
            }
            return new Limit((int) events, periodNs);
        }
    }

    /** Reads {@code 1/100}, {@code 1%}, {@code 0.01} or {@code off}, as the share of events that is kept. */
    static double parseShare(String text) {
        String number = "(\\d{0,12}\\.?\\d{1,12})\\s*";
        Matcher share = Pattern.compile(number + "(?:(%)|/\\s*" + number + ")?").matcher(text);
        double value = text.equalsIgnoreCase("off") ? 1 : Double.NaN;
        if (share.matches()) {
            double whole =
                    share.group(2) != null ? 100 : share.group(3) == null ? 1 : Double.parseDouble(share.group(3));
            value = Double.parseDouble(share.group(1)) / whole;
        }
        if (!(value > 0 && value <= 1)) {
            throw new IllegalArgumentException(
                    "\"" + text + "\" is not a share above 0 and up to 1; write it like 1/100, 1% or 0.01");
        }
        return value;
    }
}

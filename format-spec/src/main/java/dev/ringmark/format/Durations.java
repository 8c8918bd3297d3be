package dev.ringmark.format;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as people type and read them. */
public final class Durations {
    private static final List<String> UNITS = List.of(" ns", " us", " ms", " s");
    private static final int DIGITS_PER_UNIT = 3;

    private Durations() {}

    /** In the largest unit that leaves a whole part, as in {@code 1.957541 ms}. */
    public static String exact(long ns) {
        return format(BigDecimal.valueOf(ns));
    }

    /** The same, to three significant digits. */
    public static String rounded(long ns) {
        return format(BigDecimal.valueOf(ns).round(new MathContext(3)));
    }

    /** Reads {@code 250us}, {@code 1.5 s}, {@code 1h30m}, {@code 0} and the like, as nanoseconds. */
    public static long parseNs(String text) {
        if (text.strip().matches("[\\d.]+\\s*M")) {
            throw new IllegalArgumentException(
                    "\"" + text + "\" could mean minutes or months; write it like 1min or 30d");
        }
        String lower = text.strip().toLowerCase(Locale.ROOT);
        if (lower.equals("0")) {
            return 0;
        }
        Matcher part = Pattern.compile("\\G(\\d{1,19}(?:\\.\\d{1,9})?|\\.\\d{1,9})\\s*([a-zµμ]+)\\s*")
                .matcher(lower);
        BigDecimal totalNs = BigDecimal.ZERO;
        int end = 0;
        while (part.find() && unitNs(part.group(2)) > 0) {
            totalNs = totalNs.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(unitNs(part.group(2)))));
            end = part.end();
        }
        if (end == 0 || end < lower.length()) {
            throw new IllegalArgumentException(
                    "\"" + text + "\" is not a duration; write it with a unit, like 250us, 10ms, 1.5s or 1h30m");
        }
        return totalNs.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue();
    }

    /** Replaces the unit {@code M} with {@code min} in text stored by an earlier release, which read it as minutes. */
    public static String withPlainMinutes(String stored) {
        return stored.contains("M") ? stored.replaceAll("(?<=\\d) ?M(?![\\w\"'])", "min") : stored;
    }

    /** Nanoseconds, or the most that a {@code long} holds. */
    public static long saturatedNs(Duration duration) {
        return TimeUnit.NANOSECONDS.convert(duration);
    }

    private static String format(BigDecimal ns) {
        int unit = Math.min((ns.precision() - ns.scale() - 1) / DIGITS_PER_UNIT, UNITS.size() - 1);
        return ns.movePointLeft(unit * DIGITS_PER_UNIT).stripTrailingZeros().toPlainString() + UNITS.get(unit);
    }

    private static long unitNs(String unit) {
        return switch (unit) {
            case "ns" -> 1;
            case "us", "µs", "μs" -> TimeUnit.MICROSECONDS.toNanos(1);
            case "ms" -> TimeUnit.MILLISECONDS.toNanos(1);
            case "s", "sec", "second", "seconds" -> TimeUnit.SECONDS.toNanos(1);
            case "m", "min", "minute", "minutes" -> TimeUnit.MINUTES.toNanos(1);
            case "h", "hour", "hours" -> TimeUnit.HOURS.toNanos(1);
            case "d", "day", "days" -> TimeUnit.DAYS.toNanos(1);
            default -> 0;
        };
    }
}

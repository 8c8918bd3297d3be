package dev.ringmark.cli.read;

import dev.ringmark.decoder.TimeRange;
import dev.ringmark.format.Durations;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/**
 * A time as people give it to {@code --from} and {@code --to}. Some forms need the traces' own range.
 *
 * @param unitNs the length of the last unit that it names, such as a day or a fraction's last digit; 1 for an offset
 */
record TimeBound(String text, Form form, long ns, long unitNs) {
    enum Form {
        ABSOLUTE,
        AFTER_FIRST,
        BEFORE_LAST,
        /** Nanoseconds after midnight in UTC. */
        TIME_OF_DAY
    }

    private static final long NS_PER_DAY = TimeUnit.DAYS.toNanos(1);
    private static final int EPOCH_SECOND_DIGITS = 10;
    private static final Pattern CLOCK = Pattern.compile("(?:(\\d{4}-\\d\\d-\\d\\d)[T _]*)?"
            + "(?:(\\d\\d?)(:\\d\\d(?::\\d\\d(?:[.,]\\d{1,9})?)?))?\\s*(Z|UTC|[+-]\\d\\d(?::?\\d\\d)?)?");

    static final class Converter implements ITypeConverter<TimeBound> {
        @Override
        public TimeBound convert(String value) {
            try {
                return parse(value.strip());
            } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
                throw new TypeConversionException(
                        "'" + value + "' is not a time; write 2026-12-25T10:15:00.5Z, 10:15:00"
                                + " (UTC), seconds since 1970, +2s for after the first event, or -2s for before the last");
            }
        }
    }

    long firstNs(TimeRange traces) {
        return switch (form) {
            case ABSOLUTE -> ns;
            case AFTER_FIRST -> traces.fromNs() + ns < traces.fromNs() ? Long.MAX_VALUE : traces.fromNs() + ns;
            case BEFORE_LAST -> traces.toNs() - ns > traces.toNs() ? Long.MIN_VALUE : traces.toNs() - ns;
            case TIME_OF_DAY -> nearest(traces);
        };
    }

    /** The last nanosecond of the unit that it names. */
    long lastNs(TimeRange traces) {
        return Math.min(firstNs(traces), Long.MAX_VALUE - (unitNs - 1)) + (unitNs - 1);
    }

    /** Its first occurrence that overlaps the traces, or else the one that is closer to them. */
    private long nearest(TimeRange traces) {
        long earliest = traces.fromNs() - (unitNs - 1);
        long next = earliest + Math.floorMod(ns - earliest, NS_PER_DAY);
        long previous = next - NS_PER_DAY;
        return next - traces.toNs() <= earliest - previous ? next : previous;
    }

    private static TimeBound parse(String text) {
        if (text.matches("\\d{9,19}(\\.\\d{1,9})?")) {
            // More digits than seconds have mean milliseconds, microseconds or nanoseconds.
            BigDecimal number = new BigDecimal(text);
            int finer = Math.max(0, number.precision() - number.scale() - EPOCH_SECOND_DIGITS + 2) / 3 * 3;
            return new TimeBound(
                    text,
                    Form.ABSOLUTE,
                    number.movePointRight(9 - finer).toBigInteger().longValueExact(),
                    lastDigitNs(finer + number.scale()));
        }
        Matcher clock = CLOCK.matcher(text.toUpperCase(Locale.ROOT));
        if (clock.matches() && (clock.group(1) != null || clock.group(2) != null)) {
            return onClock(text, clock);
        }
        boolean back = text.startsWith("-");
        long ns = Durations.parseNs(back || text.startsWith("+") ? text.substring(1) : text);
        return new TimeBound(text, back ? Form.BEFORE_LAST : Form.AFTER_FIRST, ns, 1);
    }

    private static TimeBound onClock(String text, Matcher clock) {
        String hour = clock.group(2);
        String zone = clock.group(4);
        LocalTime time = hour == null
                ? LocalTime.MIDNIGHT
                : LocalTime.parse(
                        (hour.length() == 1 ? "0" : "") + hour + clock.group(3).replace(',', '.'));
        ZoneOffset offset = zone == null || zone.equals("UTC") ? ZoneOffset.UTC : ZoneOffset.of(zone);
        long ns = time.toNanoOfDay() - TimeUnit.SECONDS.toNanos(offset.getTotalSeconds());
        long unitNs = hour == null ? NS_PER_DAY : lastUnitNs(clock.group(3));
        if (clock.group(1) == null) {
            return new TimeBound(text, Form.TIME_OF_DAY, ns, unitNs);
        }
        long midnightNs = Math.multiplyExact(LocalDate.parse(clock.group(1)).toEpochDay(), NS_PER_DAY);
        return new TimeBound(text, Form.ABSOLUTE, Math.addExact(midnightNs, ns), unitNs);
    }

    private static long lastUnitNs(String afterHour) {
        return afterHour.length() == ":mm".length()
                ? TimeUnit.MINUTES.toNanos(1)
                : lastDigitNs(Math.max(0, afterHour.length() - ":mm:ss.".length()));
    }

    private static long lastDigitNs(int decimalsOfSecond) {
        return (long) Math.pow(10, Math.max(0, 9 - decimalsOfSecond));
    }
}

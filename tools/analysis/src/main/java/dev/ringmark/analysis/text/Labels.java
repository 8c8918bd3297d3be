package dev.ringmark.analysis.text;

import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.TracedProcess;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** The labels for processes, threads and counts that all outputs share. They are not escaped yet. */
public final class Labels {
    private Labels() {}

    /** As in {@code shop[4242]}. */
    public static String process(TracedProcess process) {
        String service = process.service().isEmpty() ? "-" : process.service();
        return process.pid() == EventCursor.UNKNOWN ? service : service + "[" + process.pid() + "]";
    }

    public static String thread(long id, @Nullable String name) {
        if (name != null && !name.isEmpty()) {
            return name;
        }
        return id == EventCursor.UNKNOWN ? "-" : "#" + id;
    }

    public static String spanId(long id) {
        return HexFormat.of().toHexDigits(id);
    }

    /** Null outside a request. */
    public static @Nullable String traceId(long high, long low) {
        return (high | low) == 0
                ? null
                : HexFormat.of().toHexDigits(high) + HexFormat.of().toHexDigits(low);
    }

    /** What stands for the items that were cut off an array's end, as in {@code …+904}. */
    public static String cut(long items) {
        return items == 0 ? "" : "…+" + items;
    }

    /** With commas between thousands, whatever the locale. */
    public static String count(long count) {
        StringBuilder text = new StringBuilder(Long.toString(count));
        for (int at = text.length() - 3; at > 0; at -= 3) {
            text.insert(at, ',');
        }
        return text.toString();
    }

    public static String events(long count) {
        return count(count) + (count == 1 ? " event" : " events");
    }

    /** As in {@code 17 events}, {@code 2 packets} or {@code 17 events and 2 packets}. */
    public static String lost(long events, long packets) {
        if (packets == 0) {
            return events(events);
        }
        return (events == 0 ? "" : events(events) + " and ") + count(packets) + (packets == 1 ? " packet" : " packets");
    }

    /** A rate per second: a whole number from 100 on, and three digits below that. */
    public static String rate(double perSecond) {
        if (Double.isNaN(perSecond)) {
            return "-";
        }
        return perSecond >= 100
                ? count(Math.round(perSecond))
                : BigDecimal.valueOf(perSecond)
                        .round(new MathContext(3))
                        .stripTrailingZeros()
                        .toPlainString();
    }
}

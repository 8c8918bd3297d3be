package dev.ringmark.system.support;

import java.util.Map;

/**
 * What a trace accounts for.
 *
 * @param losses by cause, without the causes that lost nothing
 */
public record Totals(long events, Map<String, Long> losses) {
    public static Totals lossless(long events) {
        return new Totals(events, Map.of());
    }

    public long lost() {
        return losses.values().stream().mapToLong(Long::longValue).sum();
    }

    /** The calls that it knows of, written or not. */
    public long accountedFor() {
        return events + lost();
    }
}

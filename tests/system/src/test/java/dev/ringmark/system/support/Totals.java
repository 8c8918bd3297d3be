package dev.ringmark.system.support;

import java.util.Map;

/**
 * What a trace accounts for.
 *
 * @param losses by cause, without the causes that lost nothing
 * @param skips likewise, the events that were left out on purpose
 */
public record Totals(long events, Map<String, Long> losses, Map<String, Long> skips) {
    public Totals(long events, Map<String, Long> losses) {
        this(events, losses, Map.of());
    }

    public static Totals lossless(long events) {
        return new Totals(events, Map.of());
    }

    public long lost() {
        return losses.values().stream().mapToLong(Long::longValue).sum();
    }

    public long skipped() {
        return skips.values().stream().mapToLong(Long::longValue).sum();
    }

    /** The calls that it knows of, written or not. */
    public long accountedFor() {
        return events + lost() + skipped();
    }
}

package dev.ringmark.decoder.overlap;

import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The losses of one recording that have been given. A copy or a cut repeats a loss with the same times, and a snapshot
 * states the total since the start. So what is new in a loss is its count less the counts inside its times.
 */
final class CountedLosses {
    /** For each cause. Beyond it the oldest are joined. */
    private static final int MAX_RANGES = 4096;

    /** Each cause's ranges, by their end. */
    private final Map<String, NavigableMap<Long, LossRange>> byCause = new HashMap<>();

    /** Counts what is new in the loss and returns that, or null if nothing is. */
    @Nullable
    LossRange admit(LossRange loss) {
        NavigableMap<Long, LossRange> counted = rangesOf(loss);
        Map.Entry<Long, LossRange> later = counted.higherEntry(loss.toCycles());
        if (later != null && later.getValue().fromCycles() < loss.toCycles()) {
            return null;
        }
        long afterCycles = loss.fromCycles() == loss.toCycles() ? Long.MIN_VALUE : loss.fromCycles();
        long fromCycles = loss.fromCycles();
        long events = loss.events();
        for (LossRange inside :
                counted.subMap(afterCycles, false, loss.toCycles(), true).values()) {
            fromCycles = Math.max(fromCycles, inside.toCycles());
            events -= inside.events();
        }
        if (events <= 0) {
            return null;
        }
        LossRange fresh = new LossRange(loss.cause(), fromCycles, loss.toCycles(), events);
        add(fresh);
        return fresh;
    }

    /** Counts a loss that is known to be new. */
    void add(LossRange loss) {
        NavigableMap<Long, LossRange> counted = rangesOf(loss);
        counted.merge(loss.toCycles(), loss, LossRange::joined);
        if (counted.size() > MAX_RANGES) {
            LossRange oldest = counted.pollFirstEntry().getValue();
            counted.merge(counted.firstKey(), oldest, LossRange::joined);
        }
    }

    private NavigableMap<Long, LossRange> rangesOf(LossRange loss) {
        return byCause.computeIfAbsent(loss.cause(), first -> new TreeMap<>());
    }
}

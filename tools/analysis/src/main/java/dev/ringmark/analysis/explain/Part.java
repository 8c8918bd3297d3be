package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.spans.Operation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A share of a span's duration. A typical figure is {@link Explanation#UNKNOWN} if there is nothing to compare with.
 *
 * @param text says what it is, and is not escaped yet
 * @param operation of the calls in which it was spent
 * @param calls how many of those there were in all
 * @param delay the waits or pauses that it consists of, or for many calls the largest among their waits
 * @param poolUsers during the longest wait for a pool
 */
public record Part(
        Kind kind,
        String text,
        long ns,
        long typicalNs,
        @Nullable Operation operation,
        long calls,
        long typicalCalls,
        Explanation.@Nullable Delay delay,
        List<Explanation.PoolUser> poolUsers) {
    public enum Kind {
        /** In calls, and not in their callees or in a reported wait. */
        OWN,
        /** The own time and waits of calls whose number, more than their speed, is what matters. */
        CALLS,
        /** For one of a pool's connections or threads. */
        POOL,
        WAIT,
        PAUSE,
        /** The trace does not say whose time it was. */
        UNKNOWN,
        /** The smallest parts together. */
        REST
    }

    long excessNs() {
        return ns - Math.max(0, typicalNs);
    }
}

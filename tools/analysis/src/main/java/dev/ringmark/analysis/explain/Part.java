package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.spans.Operation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A share of a span's duration. A typical figure is {@link Explanation#UNKNOWN} if there is nothing to compare with.
 *
 * @param text says what it is, and is not escaped yet
 * @param place the calls in which it was spent, as the text words them; empty if it was in none
 * @param operation of the calls in which it was spent
 * @param calls how many of those there were in all
 * @param delay the waits or pauses that it consists of, or for many calls the largest among their waits
 * @param poolUsers during the longest wait for a pool
 */
public record Part(
        Kind kind,
        String text,
        String place,
        long ns,
        long typicalNs,
        @Nullable Operation operation,
        long calls,
        long typicalCalls,
        Explanation.@Nullable Delay delay,
        List<Explanation.PoolUser> poolUsers,
        Sampled sampled) {
    /**
     * What the JVM's samples say of a part.
     *
     * @param cpuSamples how many fell in its own time
     * @param code its largest shares, which need not add up to it
     * @param allocations before its longest pause
     */
    public record Sampled(
            int cpuSamples, List<HotCode> code, @Nullable Allocations allocations) {
        static final Sampled NOTHING = new Sampled(0, List.of(), null);
    }

    public enum Kind {
        /** In calls, and not in their callees, in a reported wait, or known to be off a CPU. */
        OWN,
        /** Able to run, and waiting for a CPU. */
        PREEMPTED,
        /** Off a CPU for a reason that the JVM did not report. */
        BLOCKED,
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

    Part with(Sampled samples) {
        return new Part(kind, text, place, ns, typicalNs, operation, calls, typicalCalls, delay, poolUsers, samples);
    }

    long excessNs() {
        return ns - Math.max(0, typicalNs);
    }
}

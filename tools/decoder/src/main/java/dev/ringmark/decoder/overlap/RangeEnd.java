package dev.ringmark.decoder.overlap;

import java.util.HashSet;
import java.util.Set;

/**
 * One end of an {@link EventRange}. Several threads may write at one time, so it says whose events it includes.
 *
 * @param allBut whether it includes all threads but these, and not just these
 */
record RangeEnd(long cycles, Set<Long> threads, boolean allBut) {
    boolean includes(long threadId) {
        return threads.contains(threadId) != allBut;
    }

    boolean isEmpty() {
        return !allBut && threads.isEmpty();
    }

    RangeEnd complement() {
        return new RangeEnd(cycles, threads, !allBut);
    }

    RangeEnd union(RangeEnd sameTime) {
        return complement().intersection(sameTime.complement()).complement();
    }

    RangeEnd intersection(RangeEnd sameTime) {
        boolean bothAllBut = allBut && sameTime.allBut;
        Set<Long> named = new HashSet<>(threads);
        named.addAll(sameTime.threads);
        if (!bothAllBut) {
            named.removeIf(thread -> !includes(thread) || !sameTime.includes(thread));
        }
        return new RangeEnd(cycles, Set.copyOf(named), bothAllBut);
    }
}

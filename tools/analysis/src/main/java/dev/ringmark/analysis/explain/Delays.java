package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.events.JvmEvent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** The waits and pauses that overlap one span, with those that are alike summed up. */
final class Delays {
    private static final int MAX_KINDS = 200;
    private static final int MAX_PAUSES = 10_000;

    /** Events of one name, subject and stack. */
    static final class Sum {
        JvmEvent longest;
        long longestNs;
        long overlapNs;
        long count;

        private Sum(JvmEvent first) {
            longest = first;
        }
    }

    private record Kind(String name, String subject, List<String> frames) {}

    private final Occurrence span;
    private final Map<Kind, Sum> sums = new LinkedHashMap<>();

    /** The JVM reports a collector's pause twice: as that, and as the safepoint around it. */
    private final List<JvmEvent> safepoints = new ArrayList<>();

    private final TreeSet<Long> collectionsNs = new TreeSet<>();

    Delays(Occurrence span) {
        this.span = span;
    }

    void add(JvmEvent event) {
        if (event.overlapNs(span.startNs(), span.endNs()) == 0) {
            return;
        } else if (event.name().equals(JvmEvent.SAFEPOINT) && safepoints.size() < MAX_PAUSES) {
            safepoints.add(event);
            return;
        } else if (event.name().equals(JvmEvent.GC_PAUSE) && collectionsNs.size() < MAX_PAUSES) {
            collectionsNs.add(event.startNs() + event.durationNs() / 2);
        }
        sum(event);
    }

    /** The longest first. */
    List<Sum> finish() {
        for (JvmEvent safepoint : safepoints) {
            Long collectionNs = collectionsNs.ceiling(safepoint.startNs());
            // One that took long to begin says more than its collection does.
            if (collectionNs == null
                    || collectionNs > safepoint.endNs()
                    || collectionNs - safepoint.startNs() > safepoint.durationNs() / 4 * 3) {
                sum(safepoint);
            }
        }
        safepoints.clear();
        return sums.values().stream()
                .sorted(Comparator.comparingLong(sum -> -sum.overlapNs))
                .toList();
    }

    /** Of those with its stack, whichever peer or file they had. Call {@link #finish} first. */
    long overlapNsLike(JvmEvent event) {
        return sums.values().stream()
                .filter(sum -> sum.longest.name().equals(event.name())
                        && sum.longest.frames().equals(event.frames()))
                .filter(sum ->
                        !event.frames().isEmpty() || sum.longest.subject().equals(event.subject()))
                .mapToLong(sum -> sum.overlapNs)
                .sum();
    }

    private void sum(JvmEvent event) {
        Kind kind = new Kind(event.name(), event.subject(), event.frames());
        if (sums.size() >= MAX_KINDS && !sums.containsKey(kind)) {
            kind = new Kind(event.name(), "", List.of());
        }
        Sum sum = sums.computeIfAbsent(kind, first -> new Sum(event));
        long overlapNs = event.overlapNs(span.startNs(), span.endNs());
        sum.overlapNs += overlapNs;
        sum.count++;
        if (overlapNs > sum.longestNs) {
            sum.longestNs = overlapNs;
            sum.longest = event;
        }
    }
}

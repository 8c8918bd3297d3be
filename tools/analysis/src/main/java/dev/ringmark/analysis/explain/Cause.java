package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.events.JvmEvent;
import dev.ringmark.format.Durations;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses the part that made a span slow, and says so in one phrase. */
final class Cause {
    /** Where all spans of an operation are slow, a brief pause can be their whole difference, yet explains little. */
    private static final int LEAST_PERCENT = 10;

    private final List<Part> parts;
    private final long durationNs;

    private Cause(List<Part> parts, long durationNs) {
        this.parts = parts;
        this.durationNs = durationNs;
    }

    static String of(List<Part> parts, List<Explanation.Delay> slowdowns, Profile slow, List<Profile> typical) {
        Cause cause = new Cause(parts, slow.rootPath().totalNs);
        Part chosen = cause.choose(ranLongerMoreThanItWaited(slow, typical));
        StringBuilder text = new StringBuilder(cause.describe(chosen)).append(cause.besides(chosen));
        for (Explanation.Delay slowdown : slowdowns) {
            if (slowdown.totalNs() >= cause.durationNs / 4) {
                boolean isOurs = slowdown.longest().name().equals(JvmEvent.INSTRUMENTATION);
                text.append(
                        isOurs
                                ? ", while Ringmark's agent slowed the process down"
                                : ", while the process was throttled by its CPU limit");
            }
        }
        return text.toString();
    }

    /**
     * On a busy host, a span that does more is also preempted more. So preemption is no cause if the running time grew
     * by a larger factor than preemption stretched it.
     */
    private static boolean ranLongerMoreThanItWaited(Profile slow, List<Profile> typical) {
        double ran = (double) slow.timeOf(Part.Kind.OWN);
        double usuallyRan = typical.stream()
                .mapToLong(one -> one.timeOf(Part.Kind.OWN))
                .average()
                .orElse(0);
        double usuallyWaited = typical.stream()
                .mapToLong(one -> one.timeOf(Part.Kind.PREEMPTED))
                .average()
                .orElse(0);
        return usuallyRan > 0
                && ran >= 2 * usuallyRan
                && ran / usuallyRan
                        > (1 + (double) slow.timeOf(Part.Kind.PREEMPTED) / ran) / (1 + usuallyWaited / usuallyRan);
    }

    private Part choose(boolean workGrewMore) {
        long leastNs = durationNs / 100 * LEAST_PERCENT;
        List<Part> large = parts.stream()
                .filter(part -> part.ns() >= leastNs && part.kind() != Part.Kind.REST)
                .sorted(Comparator.comparingLong(part -> -part.excessNs()))
                .toList();
        Part largest = parts.get(0);
        Part grown = large.isEmpty() ? largest : large.get(0);
        if (workGrewMore && grown.kind() == Part.Kind.PREEMPTED) {
            return large.stream()
                    .filter(part -> part.kind() == Part.Kind.OWN || part.kind() == Part.Kind.CALLS)
                    .findFirst()
                    .orElse(grown);
        }
        // Where the typical spans are preempted too, what grew most is only noise.
        return largest.kind() == Part.Kind.PREEMPTED && grown.excessNs() < leastNs ? largest : grown;
    }

    private String describe(Part part) {
        HotCode code = leadingCode(part);
        if (code != null && part.kind() == Part.Kind.OWN && code.ns() >= part.ns() / 2) {
            return Durations.rounded(code.ns()) + " (" + Math.round(100.0 * (double) code.ns() / (double) durationNs)
                    + "%) in " + code.describe() + ", in "
                    + part.place();
        }
        String preposition = switch (part.kind()) {
            case OWN -> " of ";
            case PREEMPTED, BLOCKED -> " ";
            default -> " in ";
        };
        return timeOf(part)
                + preposition
                + part.text()
                + (code == null || part.kind() != Part.Kind.OWN
                        ? ""
                        : "; " + Durations.rounded(code.ns()) + " of that in " + code.describe());
    }

    /** What a reader would ask next. */
    private String besides(Part chosen) {
        Allocations allocations = chosen.sampled().allocations();
        if (allocations != null && !allocations.operations().isEmpty()) {
            Allocations.Share most = allocations.operations().get(0);
            if (most.bytes() >= allocations.bytes() / 2) {
                return "; before it, allocations were " + allocations.describe(most, "by");
            }
        }
        return parts.stream()
                .filter(part -> !part.equals(chosen) && part.kind() != Part.Kind.REST)
                .filter(part -> chosen.kind() == Part.Kind.PREEMPTED
                        || (part.kind() == Part.Kind.PREEMPTED && part.ns() >= durationNs / 4))
                .findFirst()
                .map(part -> "; also " + describe(part))
                .orElse("");
    }

    private String timeOf(Part part) {
        return Durations.rounded(part.ns()) + " ("
                + ExplanationText.shares(parts).get(parts.indexOf(part)) + ")";
    }

    private static @Nullable HotCode leadingCode(Part part) {
        return part.sampled().code().stream()
                .max(Comparator.comparingLong(HotCode::excessNs))
                .orElse(null);
    }
}

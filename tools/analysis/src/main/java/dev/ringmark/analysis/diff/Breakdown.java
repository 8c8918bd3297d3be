package dev.ringmark.analysis.diff;

import dev.ringmark.analysis.explain.MeanPart;
import dev.ringmark.analysis.explain.Part;
import dev.ringmark.analysis.explain.SampleComparison;
import dev.ringmark.analysis.spans.Operation;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where the time of a slower operation changed, in spans around the percentile that grew.
 *
 * @param parts those that grew or shrank by a tenth of all growth or more, the largest growth first
 * @param isComplete false if the spans may lack calls or waits
 * @param separatesWaits false if waits count as own time, since the sides did not record the same ones
 */
public record Breakdown(List<PartChange> parts, boolean isComplete, boolean separatesWaits) {
    private static final double LEAST_SHARE = 0.1;
    private static final double MAIN_SHARE = 2.0 / 3;

    /** What made the time of a part change. */
    public enum Factor {
        COUNT,
        TIME,
        BOTH
    }

    /** The mean in one span. The count is 0 for time that cannot be counted. */
    public record Amount(double count, double ns) {
        static Amount of(@Nullable MeanPart part) {
            return part == null ? new Amount(0, 0) : new Amount(part.count(), part.ns());
        }

        double eachNs() {
            return ns / count;
        }
    }

    /**
     * Calls of one operation, waits or pauses that are alike, or time of the span itself.
     *
     * @param operation null unless it is calls
     * @param text is not escaped yet
     * @param parts for calls, what changed within their time, unless that is only their own time
     */
    public record PartChange(
            Part.Kind kind,
            @Nullable Operation operation,
            String text,
            Amount before,
            Amount after,
            List<PartChange> parts) {
        public double growthNs() {
            return after.ns() - before.ns();
        }

        public Factor factor() {
            if (before.count() == 0 || after.count() == 0) {
                return before.count() == after.count() ? Factor.TIME : Factor.COUNT;
            }
            // Each change is valued at the mean of the other factor, so that the two add up to the growth.
            double byCountNs = (after.count() - before.count()) * (before.eachNs() + after.eachNs()) / 2;
            double share = byCountNs / growthNs();
            return share >= MAIN_SHARE ? Factor.COUNT : share > 1 - MAIN_SHARE ? Factor.BOTH : Factor.TIME;
        }
    }

    static Breakdown of(SampleComparison samples) {
        List<PartChange> all = changes(samples.before(), samples.after());
        double growthNs =
                all.stream().mapToDouble(part -> Math.max(0, part.growthNs())).sum();
        return new Breakdown(largest(all, growthNs * LEAST_SHARE), samples.isComplete(), samples.separatesWaits());
    }

    private static List<PartChange> changes(List<MeanPart> before, List<MeanPart> after) {
        Map<MeanPart.Key, MeanPart> earlier = byKey(before);
        Map<MeanPart.Key, MeanPart> later = byKey(after);
        Map<MeanPart.Key, MeanPart> all = new LinkedHashMap<>(earlier);
        all.putAll(later);
        return all.values().stream()
                .map(part -> change(part, earlier.get(part.key()), later.get(part.key())))
                .toList();
    }

    private static PartChange change(MeanPart part, @Nullable MeanPart before, @Nullable MeanPart after) {
        return new PartChange(
                part.key().kind(),
                part.key().operation(),
                part.text(),
                Amount.of(before),
                Amount.of(after),
                changes(before == null ? List.of() : before.parts(), after == null ? List.of() : after.parts()));
    }

    /** Keeps the one that grew most even if it is small, as when everything grew a little. */
    private static List<PartChange> largest(List<PartChange> all, double leastNs) {
        double mostNs = all.stream().mapToDouble(PartChange::growthNs).max().orElse(0);
        return all.stream()
                .filter(part -> part.growthNs() != 0)
                .filter(part -> Math.abs(part.growthNs()) >= leastNs || (mostNs > 0 && part.growthNs() == mostNs))
                .sorted(Comparator.comparingDouble(PartChange::growthNs).reversed())
                .map(part -> withLargestParts(part, leastNs))
                .toList();
    }

    private static PartChange withLargestParts(PartChange part, double leastNs) {
        List<PartChange> inside = largest(part.parts(), leastNs);
        boolean isOnlyOwn = inside.stream().allMatch(one -> one.kind() == Part.Kind.OWN);
        return new PartChange(
                part.kind(),
                part.operation(),
                part.text(),
                part.before(),
                part.after(),
                isOnlyOwn ? List.of() : inside);
    }

    private static Map<MeanPart.Key, MeanPart> byKey(List<MeanPart> parts) {
        Map<MeanPart.Key, MeanPart> byKey = new LinkedHashMap<>();
        parts.forEach(part -> byKey.put(part.key(), part));
        return byKey;
    }
}

package dev.ringmark.analysis.diff;

import dev.ringmark.analysis.diff.OperationChange.Figures;
import dev.ringmark.analysis.diff.OperationChange.Verdict;
import dev.ringmark.analysis.explain.Explainer;
import dev.ringmark.analysis.explain.SampleComparison;
import dev.ringmark.analysis.spans.BoundedOperations;
import dev.ringmark.analysis.spans.Operation;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.TraceException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;

/** Judges each operation of two sets of traces, and reads them again for those that got slower. */
public final class Comparer {
    /** Bounds the spans whose calls are in memory together. */
    private static final int OPERATIONS_PER_READING = 50;

    /**
     * One set of traces.
     *
     * @param selected opens it with the selection of the tally
     * @param whole opens it with none, since all events serve to explain a span
     */
    public record Input(SideTally tally, Explainer.Traces selected, Explainer.Traces whole) {}

    private final Input before;
    private final Input after;
    private final Map<Operation, OperationTally> earlier;
    private final Map<Operation, OperationTally> later;
    private final Noise noise;

    private Comparer(Input before, Input after, double betweenRuns) {
        this.before = before;
        this.after = after;
        earlier = before.tally().operations();
        later = after.tally().operations();
        long judged = later.keySet().stream()
                .filter(operation -> hasEnough(earlier, operation) && hasEnough(later, operation))
                .count();
        noise = new Noise((int) judged, betweenRuns);
    }

    /** A {@code limit} is the share of growth that matters to the caller, who thereby says that runs differ by no more. */
    public static Comparison compare(Input before, Input after, OptionalDouble limit) throws TraceException {
        return new Comparer(before, after, Math.min(Noise.BETWEEN_RUNS, limit.orElse(Noise.BETWEEN_RUNS))).compare();
    }

    private Comparison compare() throws TraceException {
        List<OperationChange> changes = new ArrayList<>();
        later.forEach((operation, now) -> {
            OperationTally then = earlier.get(operation);
            changes.add(
                    then == null
                            ? new OperationChange(operation, Verdict.NEW, null, now.figures(), null, null, false, null)
                            : judge(operation, then, now));
        });
        earlier.forEach((operation, then) -> {
            if (!later.containsKey(operation)) {
                changes.add(new OperationChange(
                        operation, Verdict.VANISHED, then.figures(), null, null, null, false, null));
            }
        });
        changes.sort(Comparator.comparing(OperationChange::verdict)
                .thenComparing(change -> !change.failsMore())
                .thenComparingDouble(change -> -weightOf(change)));
        Map<Operation, Breakdown> breakdowns = breakDown(
                changes.stream().filter(change -> change.verdict().isSlower()).toList());
        changes.replaceAll(change -> change.with(breakdowns.get(change.operation())));
        return new Comparison(before.tally().totals(), after.tally().totals(), List.copyOf(changes));
    }

    private OperationChange judge(Operation operation, OperationTally then, OperationTally now) {
        Figures from = then.figures();
        Figures to = now.figures();
        boolean isComparable =
                from.thresholdNs() == to.thresholdNs() && !operation.label().equals(BoundedOperations.OTHERS);
        double medianShare = growth(from.p50Ns(), to.p50Ns());
        double p99Share = growth(from.p99Ns(), to.p99Ns());
        Change median = new Change(
                medianShare,
                isComparable ? noise.ofMedian(then.sample(), now.sample(), medianShare >= 0) : OptionalDouble.empty());
        Change p99 = new Change(
                p99Share,
                isComparable ? noise.ofP99(then.sample(), now.sample(), p99Share >= 0) : OptionalDouble.empty());
        Verdict verdict = isComparable ? verdictOn(median, p99) : Verdict.NOT_COMPARABLE;
        return new OperationChange(
                operation, verdict, from, to, median, p99, isComparable && noise.failsMore(then, now), null);
    }

    private static Verdict verdictOn(Change median, Change p99) {
        if (median.noise().isEmpty()) {
            return Verdict.TOO_FEW;
        } else if (median.grew()) {
            return Verdict.SLOWER;
        } else if (p99.grew()) {
            return Verdict.SLOWER_TAIL;
        }
        return median.shrank() ? Verdict.FASTER : Verdict.WITHIN_NOISE;
    }

    private Map<Operation, Breakdown> breakDown(List<OperationChange> slower) throws TraceException {
        Map<Operation, Breakdown> breakdowns = new HashMap<>();
        for (int from = 0; from < slower.size(); from += OPERATIONS_PER_READING) {
            List<OperationChange> some = slower.subList(from, Math.min(slower.size(), from + OPERATIONS_PER_READING));
            SampleComparison.of(pick(some, before, earlier), pick(some, after, later), before.tally().chosenFields)
                    .forEach((operation, samples) -> breakdowns.put(operation, Breakdown.of(samples)));
        }
        return breakdowns;
    }

    private static SampleComparison.Samples pick(
            List<OperationChange> changes, Input side, Map<Operation, OperationTally> tallies) throws TraceException {
        SpanPicker picker = new SpanPicker();
        for (OperationChange change : changes) {
            picker.want(
                    change.operation(),
                    Objects.requireNonNull(tallies.get(change.operation())).sample(),
                    change.verdict() == Verdict.SLOWER ? 0.5 : 0.99);
        }
        try (EventCursor cursor = side.selected().open()) {
            return new SampleComparison.Samples(picker.pick(cursor, side.tally().chosenFields), side.whole());
        }
    }

    /** The time that a change of the median added or saved in all, and otherwise the operation's whole time. */
    private static double weightOf(OperationChange change) {
        Figures from = change.before();
        Figures to = change.after();
        if (from != null && to != null && (change.verdict() == Verdict.SLOWER || change.verdict() == Verdict.FASTER)) {
            return Math.abs((double) to.p50Ns() - (double) from.p50Ns()) * (double) to.count();
        }
        return (double) Objects.requireNonNull(to == null ? from : to).totalNs();
    }

    private static double growth(long beforeNs, long afterNs) {
        return (double) (afterNs - beforeNs) / (double) Math.max(1, beforeNs);
    }

    private static boolean hasEnough(Map<Operation, OperationTally> side, Operation operation) {
        OperationTally tally = side.get(operation);
        return tally != null && tally.sample().size() >= Noise.LEAST_FOR_MEDIAN;
    }
}

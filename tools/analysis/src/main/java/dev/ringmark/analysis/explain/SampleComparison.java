package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.events.ThreadState;
import dev.ringmark.analysis.spans.Operation;
import dev.ringmark.decoder.TraceException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The mean parts of an operation's sampled spans in two sets of traces, divided by the same rules.
 *
 * @param isComplete false if the spans may lack calls or waits, because events were lost or skipped, or were too many
 * @param separatesWaits false if the two sets did not record the same waits, which then count as own time
 */
public record SampleComparison(
        List<MeanPart> before, List<MeanPart> after, boolean isComplete, boolean separatesWaits) {
    private static final long MAX_EVIDENCE_BYTES = 24 << 20;

    /** Spans with gaps are left out if this many have none. */
    private static final int LEAST_SPANS = 3;

    /** Spans of some operations, and the traces that they are in. */
    public record Samples(List<Occurrence> spans, Explainer.Traces traces) {}

    /** Has the operations that both samples have spans of. */
    public static Map<Operation, SampleComparison> of(Samples before, Samples after, List<String> chosenFields)
            throws TraceException {
        Map<Operation, List<SpanTree>> earlier = treesOf(before, chosenFields);
        Map<Operation, SampleComparison> comparisons = new HashMap<>();
        treesOf(after, chosenFields).forEach((operation, later) -> {
            if (earlier.containsKey(operation)) {
                comparisons.put(operation, compare(bestOf(earlier.get(operation)), bestOf(later)));
            }
        });
        return comparisons;
    }

    private static Map<Operation, List<SpanTree>> treesOf(Samples samples, List<String> chosenFields)
            throws TraceException {
        List<Evidence> evidence = samples.spans().stream().map(Evidence::new).toList();
        Explainer.Gathered gathered = Explainer.gather(evidence, samples.traces(), chosenFields, MAX_EVIDENCE_BYTES);
        if (gathered.eventNames().contains(ThreadState.SWITCH)) {
            new SampleEvidence().read(gathered.all(), List.of(), gathered.eventNames(), samples.traces(), chosenFields);
        }
        Map<Operation, List<SpanTree>> trees = new HashMap<>();
        for (Evidence found : evidence) {
            if (found.root != null) {
                SpanTree tree = new SpanTree(found, found.root);
                tree.root().operation = found.span.operation();
                trees.computeIfAbsent(found.span.operation(), first -> new ArrayList<>())
                        .add(tree);
            }
        }
        return trees;
    }

    private static SampleComparison compare(List<SpanTree> before, List<SpanTree> after) {
        List<SpanTree> all = Stream.concat(after.stream(), before.stream()).toList();
        InferredOperations.apply(all.get(0), all.subList(1, all.size()));
        if (!all.stream().allMatch(SampleComparison::hasAllStates)) {
            // Or time that only one side tells from own time would seem to have grown.
            all.forEach(tree -> tree.allEvidence.forEach(found -> found.threads.clear()));
        }
        List<String> unrecorded = unrecordedWaits(all.get(0));
        boolean separatesWaits = all.stream().allMatch(tree -> Objects.equals(unrecordedWaits(tree), unrecorded));
        return new SampleComparison(
                MeanParts.of(before, separatesWaits),
                MeanParts.of(after, separatesWaits),
                all.stream().allMatch(SampleComparison::isComplete),
                separatesWaits);
    }

    private static List<SpanTree> bestOf(List<SpanTree> trees) {
        List<SpanTree> complete = preferring(trees, SampleComparison::isComplete);
        return preferring(preferring(complete, tree -> unrecordedWaits(tree) != null), SampleComparison::hasAllStates);
    }

    private static List<SpanTree> preferring(List<SpanTree> trees, Predicate<SpanTree> wanted) {
        List<SpanTree> preferred = trees.stream().filter(wanted).toList();
        return preferred.size() >= LEAST_SPANS ? preferred : trees;
    }

    private static boolean hasAllStates(SpanTree tree) {
        return !tree.evidence.threads.isEmpty() && new Profile(tree).hasAllStates;
    }

    private static boolean isComplete(SpanTree tree) {
        return tree.allEvidence.stream()
                .allMatch(found -> found.lost == 0 && found.calls.boundNs() < 0 && found.reported.boundNs() < 0);
    }

    /** The kinds of wait that the trace lacks for that span, or null if it lacks all. */
    private static @Nullable List<String> unrecordedWaits(SpanTree tree) {
        KnownWaits known = tree.evidence.knownWaits;
        return known == null || (known.hasCoverage() && !tree.evidence.isCovered()) ? null : known.unrecorded();
    }
}

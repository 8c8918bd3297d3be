package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.events.JvmEvent;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.TraceException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the traces again for what lies behind the candidates. */
public final class Explainer {
    private static final long MAX_EVIDENCE_BYTES = 48 << 20;
    private static final int MAX_DELAYS = 10;
    private static final int MAX_OWNERS = 3;
    private static final int MAX_POOL_WAITS = 3;

    /** How many services deep a call is followed. Each takes two more passes. */
    private static final int MAX_HOPS = 4;

    /** Opens all of the traces, since a selection picks what is explained and not what explains it. */
    @FunctionalInterface
    public interface Traces {
        EventCursor open() throws TraceException;
    }

    /** The evidence of some spans and of the requests that they caused, and the names of all events in the traces. */
    record Gathered(List<Evidence> all, Set<String> eventNames) {}

    private final Candidates candidates;
    private final Map<Occurrence, Evidence> evidence = new LinkedHashMap<>();
    private final Map<JvmEvent, Contention> contentions = new LinkedHashMap<>();
    private final Map<Call, PoolUsers> poolUsers = new LinkedHashMap<>();
    private final SampleEvidence samples = new SampleEvidence();

    private Explainer(Candidates candidates) {
        this.candidates = candidates;
    }

    /** The slowest first. */
    public static List<Explanation> explain(Candidates candidates, Traces traces) throws TraceException {
        return explain(candidates, traces, MAX_EVIDENCE_BYTES);
    }

    static List<Explanation> explain(Candidates candidates, Traces traces, long maxBytes) throws TraceException {
        return candidates.slowest().isEmpty() ? List.of() : new Explainer(candidates).explain(traces, maxBytes);
    }

    private List<Explanation> explain(Traces traces, long maxBytes) throws TraceException {
        for (Occurrence span : candidates.slowest()) {
            evidence.computeIfAbsent(span, Evidence::new);
            candidates.typicalFor(span).forEach(typical -> evidence.computeIfAbsent(typical, Evidence::new));
        }
        Gathered gathered = gather(List.copyOf(evidence.values()), traces, candidates.chosenFields, maxBytes);
        List<SpanTree> slowest = treesOf(candidates.slowest());
        List<Evidence> slow =
                slowest.stream().flatMap(tree -> tree.allEvidence.stream()).toList();
        samples.read(gathered.all(), slow, gathered.eventNames(), traces, candidates.chosenFields);
        slowest.forEach(this::findContentions);
        if (!contentions.isEmpty()) {
            try (EventCursor cursor = traces.open()) {
                Contention.investigate(List.copyOf(contentions.values()), cursor);
            }
        }
        slowest.forEach(this::findPoolWaits);
        if (!poolUsers.isEmpty()) {
            try (EventCursor cursor = traces.open()) {
                PoolUsers.investigate(poolUsers.values(), cursor);
            }
        }
        return slowest.stream().map(this::explain).toList();
    }

    /** Fills each, and follows its calls to other services. */
    static Gathered gather(List<Evidence> empty, Traces traces, List<String> chosenFields, long maxBytes)
            throws TraceException {
        List<Evidence> unread = empty;
        List<Evidence> all = new ArrayList<>();
        Set<String> eventNames = new HashSet<>();
        for (int hops = 0; !unread.isEmpty(); hops++) {
            try (EventCursor cursor = traces.open()) {
                new EvidencePass(unread, cursor, chosenFields, maxBytes >> hops).run();
                cursor.definitions().forEach(definition -> eventNames.add(definition.name()));
            }
            all.addAll(unread);
            unread = hops < MAX_HOPS ? ServerPass.follow(unread, traces) : List.of();
        }
        return new Gathered(all, eventNames);
    }

    private List<SpanTree> treesOf(List<Occurrence> spans) {
        List<SpanTree> trees = new ArrayList<>();
        for (Occurrence span : spans) {
            Evidence found = Objects.requireNonNull(evidence.get(span));
            if (found.root != null) {
                SpanTree tree = new SpanTree(found, found.root);
                tree.root().operation = span.operation();
                trees.add(tree);
            }
        }
        return trees;
    }

    private void findContentions(SpanTree tree) {
        Set<SpanTree.Lane> lanes = tree.nodes.stream().map(node -> node.lane).collect(Collectors.toSet());
        for (Evidence found : tree.allEvidence) {
            found.reported.slowestFirst().stream()
                    .filter(event -> event.ownerId() != EventCursor.UNKNOWN
                            && lanes.contains(new SpanTree.Lane(found, event.threadId())))
                    .limit(MAX_OWNERS)
                    .forEach(event -> contentions.put(event, new Contention(event, found.span.process())));
        }
    }

    private void findPoolWaits(SpanTree tree) {
        tree.nodes.stream()
                .filter(node ->
                        node.call.waitsForPool() && node.call.durationNs() >= tree.evidence.span.durationNs() / 100)
                .sorted(Comparator.comparingLong(node -> -node.call.durationNs()))
                .limit(MAX_POOL_WAITS)
                .forEach(node -> poolUsers.put(
                        node.call,
                        new PoolUsers(node.call, node.lane.evidence().span.process())));
    }

    private Explanation explain(SpanTree tree) {
        Occurrence span = tree.evidence.span;
        List<SpanTree> typicalTrees = treesOf(candidates.typicalFor(span));
        InferredOperations.apply(tree, typicalTrees);
        Profile slow = new Profile(tree);
        List<Profile> typical = typicalTrees.stream().map(Profile::new).toList();
        PartComparison comparison = new PartComparison(slow, typical, this::ownerDuring, this::usersDuring);
        List<Part> parts = comparison.parts().stream()
                .map(part -> samples.complete(part, slow, typical))
                .toList();
        List<Explanation.Delay> slowdowns = slowdowns(tree.evidence);
        return new Explanation(
                span,
                candidates.countOf(span.operation()),
                tree.root().call.failure,
                parts,
                Cause.of(parts, slowdowns, slow, typical),
                PathComparison.of(slow, typical),
                Stream.concat(comparison.delays(any -> true).limit(MAX_DELAYS), slowdowns.stream())
                        .toList(),
                ExplanationNotes.of(tree, typicalTrees, parts, slow.hasAllStates));
    }

    private List<Explanation.PoolUser> usersDuring(Call wait) {
        PoolUsers users = poolUsers.get(wait);
        return users == null ? List.of() : users.longest();
    }

    private Explanation.@Nullable Owner ownerDuring(JvmEvent wait) {
        Contention contention = contentions.get(wait);
        Explanation.Owner head = contention == null ? null : contention.owner();
        String name = wait.ownerName();
        return head != null || name == null ? head : new Explanation.Owner(name, wait.ownerId(), null, null, 0);
    }

    /** Throttling and instrumentation slow all code by an unknown share, so they are no parts, and hide none. */
    private static List<Explanation.Delay> slowdowns(Evidence evidence) {
        Map<String, Explanation.Delay> byName = new TreeMap<>();
        for (JvmEvent event : evidence.reported.slowestFirst()) {
            if (event.role() == JvmEvent.Role.THROTTLE) {
                long ns = event.overlapNs(evidence.span.startNs(), evidence.span.endNs());
                byName.merge(
                        event.name(),
                        new Explanation.Delay(event, event.subject(), 1, ns, Explanation.UNKNOWN, null),
                        (sum, next) -> new Explanation.Delay(
                                sum.longest(),
                                sum.subject(),
                                sum.count() + 1,
                                sum.totalNs() + ns,
                                Explanation.UNKNOWN,
                                null));
            }
        }
        return List.copyOf(byName.values());
    }
}

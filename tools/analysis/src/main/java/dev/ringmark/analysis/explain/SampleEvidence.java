package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.events.JvmEvent;
import dev.ringmark.analysis.events.Sample;
import dev.ringmark.analysis.events.SampledStacks;
import dev.ringmark.analysis.spans.Operation;
import dev.ringmark.analysis.spans.SampleOwners;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.Selection;
import dev.ringmark.decoder.TraceException;
import java.util.List;
import java.util.Set;

/** What the samples and the kernel's events add to the chosen spans. A trace without them costs no pass. */
final class SampleEvidence {
    private static final int MAX_PAUSES = 3;

    private final SampledStacks stacks = new SampledStacks();
    private final HotCodeFinder hotCode = new HotCodeFinder(stacks);
    private final AllocationPass allocations = new AllocationPass(stacks);

    /** Fills in each one's {@link Evidence#threads}. It looks for allocations only before the pauses of the slow ones. */
    void read(
            List<Evidence> all,
            List<Evidence> slow,
            Set<String> eventNames,
            Explainer.Traces traces,
            List<String> chosenFields)
            throws TraceException {
        if (eventNames.stream().noneMatch(name -> ThreadPass.reads(name) || Sample.Kind.of(name) != null)) {
            return;
        }
        for (Evidence evidence : slow) {
            evidence.reported.slowestFirst().stream()
                    .filter(event -> event.name().equals(JvmEvent.GC_PAUSE)
                            && event.durationNs() >= evidence.span.durationNs() / 1000)
                    .limit(MAX_PAUSES)
                    .forEach(pause -> allocations.watch(pause, evidence.span.process()));
        }
        ThreadPass threads = new ThreadPass(all, stacks);
        long firstNs = all.stream().mapToLong(one -> one.span.startNs()).min().orElse(0);
        try (EventCursor cursor = traces.open()) {
            cursor.select(new Selection()
                    .between(Math.min(firstNs, firstNs - AllocationPass.MAX_WINDOW_NS), Long.MAX_VALUE)
                    .named(name -> ThreadPass.reads(name) || AllocationPass.reads(name)));
            while (cursor.next()) {
                if (cursor.loss() == null
                        && AllocationPass.reads(cursor.definition().name())) {
                    allocations.add(cursor);
                } else {
                    threads.add(cursor);
                }
            }
        }
        if (allocations.hasSamples() || !stacks.isEmpty()) {
            try (EventCursor cursor = traces.open()) {
                readStacksAndOwners(cursor, chosenFields);
            }
        }
    }

    /** The part with its hot code, or with what was allocated before it. */
    Part complete(Part part, Profile slow, List<Profile> typical) {
        Operation operation = part.operation();
        Explanation.Delay delay = part.delay();
        if (operation != null && (part.kind() == Part.Kind.OWN || part.kind() == Part.Kind.CALLS)) {
            SampledTime sampled = slow.sampledIn(operation);
            List<SampledTime> usual =
                    typical.stream().map(one -> one.sampledIn(operation)).toList();
            return part.with(new Part.Sampled(sampled.samples.size(), hotCode.split(sampled, usual), null));
        }
        return part.kind() == Part.Kind.PAUSE && delay != null
                ? part.with(new Part.Sampled(0, List.of(), allocations.before(delay.longest())))
                : part;
    }

    private void readStacksAndOwners(EventCursor cursor, List<String> chosenFields) {
        if (!allocations.hasSamples()) {
            stacks.read(cursor);
            return;
        }
        SampleOwners owners = allocations.findOwners(cursor, chosenFields);
        while (cursor.next()) {
            if (cursor.loss() == null) {
                stacks.add(cursor);
                owners.add(cursor);
            }
        }
    }
}

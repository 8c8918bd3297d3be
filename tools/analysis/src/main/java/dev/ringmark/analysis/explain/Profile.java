package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.events.JvmEvent;
import dev.ringmark.analysis.events.Sample;
import dev.ringmark.analysis.events.StackFrames;
import dev.ringmark.analysis.spans.Operation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where the time of one span went, summed by kind of part, by operation and by call path. */
final class Profile implements TimeSplit.Stretches {
    /**
     * What parts of different spans have in common if they are alike.
     *
     * @param operation null for a pause or preemption, which has nothing to do with the call that it interrupts
     * @param site of a wait, the service's frame in which it happened, or else its subject
     */
    record Key(Part.Kind kind, @Nullable Operation operation, String event, String site) {}

    static final class Sum {
        long ns;
        /** Its waits or pauses, with their time in it. */
        final IdentityHashMap<JvmEvent, Long> events = new IdentityHashMap<>(1);
    }

    /** The calls of one operation, or of one path. */
    static final class Calls {
        final Operation operation;
        final Map<Operation, Calls> callees = new LinkedHashMap<>(2);
        long count;
        long totalNs;
        /** The time that they were given, waits and pauses included. */
        long ownNs;

        SpanTree.Node longest;
        boolean valuesDiffer;

        private Calls(SpanTree.Node first) {
            operation = first.operation;
            longest = first;
        }

        private Calls add(SpanTree.Node node) {
            Call call = node.call;
            count++;
            totalNs += Math.min(call.durationNs(), Long.MAX_VALUE - totalNs);
            valuesDiffer |= !call.values.equals(longest.call.values);
            longest = call.durationNs() > longest.call.durationNs() ? node : longest;
            return this;
        }
    }

    private static final Key PREEMPTED = new Key(Part.Kind.PREEMPTED, null, "", "");

    final SpanTree tree;
    final Map<Key, Sum> parts = new LinkedHashMap<>();
    final Map<Operation, Calls> byOperation = new HashMap<>();

    /** Whether the kernel's switches are known for all of its own time. */
    boolean hasAllStates = true;

    private final Map<Operation, SampledTime> sampled = new HashMap<>();
    private final List<Calls> pathOfNode = new ArrayList<>();
    private final IdentityHashMap<List<String>, String> sites = new IdentityHashMap<>();

    Profile(SpanTree tree) {
        this.tree = tree;
        for (SpanTree.Node node : tree.nodes) {
            Calls path = node.caller == null
                    ? new Calls(node)
                    : pathOfNode
                            .get(node.caller.index)
                            .callees
                            .computeIfAbsent(node.operation, first -> new Calls(node));
            pathOfNode.add(path.add(node));
            byOperation
                    .computeIfAbsent(node.operation, first -> new Calls(node))
                    .add(node);
        }
        TimeSplit.split(tree, this);
    }

    Calls rootPath() {
        return pathOfNode.get(0);
    }

    long timeOf(Key key) {
        Sum sum = parts.get(key);
        return sum == null ? 0 : sum.ns;
    }

    /** Its own time and its waits. */
    long timeOf(Operation operation) {
        return parts.entrySet().stream()
                .filter(part -> operation.equals(part.getKey().operation()))
                .mapToLong(part -> part.getValue().ns)
                .sum();
    }

    long timeOf(Part.Kind kind) {
        return parts.entrySet().stream()
                .filter(part -> part.getKey().kind() == kind)
                .mapToLong(part -> part.getValue().ns)
                .sum();
    }

    SampledTime sampledIn(Operation operation) {
        return sampled.computeIfAbsent(operation, first -> new SampledTime());
    }

    long countOf(Operation operation) {
        Calls calls = byOperation.get(operation);
        return calls == null ? 0 : calls.count;
    }

    @Override
    public void own(SpanTree.Node node, long fromNs, long toNs) {
        ThreadHistory thread = historyOf(node);
        hasAllStates &= node.call.waitsForPool() || (thread != null && thread.hasStates());
        if (thread == null) {
            add(new Key(Part.Kind.OWN, node.operation, "", ""), node, toNs - fromNs);
            return;
        }
        long reachedNs = fromNs;
        // The sampler stops a thread to walk its stack, so a sample counts whatever the state at that moment.
        for (Sample sample : thread.samplesIn(fromNs, toNs)) {
            splitByState(node, thread, reachedNs, sample.timeNs());
            sampledIn(node.operation).add(sample);
            reachedNs = sample.timeNs();
        }
        splitByState(node, thread, reachedNs, toNs);
    }

    @Override
    public void delayed(SpanTree.Node node, JvmEvent delay, long fromNs, long toNs) {
        String frame = sites.computeIfAbsent(
                delay.frames(), frames -> Objects.requireNonNullElse(StackFrames.firstOwn(frames), ""));
        boolean isWait = delay.role() == JvmEvent.Role.WAIT;
        Key key = new Key(
                isWait ? Part.Kind.WAIT : Part.Kind.PAUSE,
                isWait ? node.operation : null,
                delay.name(),
                frame.isEmpty() ? delay.subject() : frame);
        // The JVM times a call such as a socket write from outside, so that includes the thread's preemptions.
        ThreadHistory thread = isWait ? historyOf(node) : null;
        long preemptedNs = thread != null && thread.hasStates() ? thread.preemptedNs(fromNs, toNs) : 0;
        long ns = toNs - fromNs - preemptedNs;
        addIfAny(PREEMPTED, node, preemptedNs);
        if (ns > 0) {
            add(key, node, ns).events.merge(delay, ns, Long::sum);
        }
    }

    @Override
    public void displaced(SpanTree.Node node, long ns) {
        add(new Key(Part.Kind.UNKNOWN, null, "", ""), node, ns);
    }

    /** Null for a call that ended elsewhere, since its thread did other things. */
    private static @Nullable ThreadHistory historyOf(SpanTree.Node node) {
        return node.call.endedElsewhere ? null : node.lane.evidence().threads.get(node.lane.threadId());
    }

    private void splitByState(SpanTree.Node node, ThreadHistory thread, long fromNs, long toNs) {
        long preemptedNs = thread.preemptedNs(fromNs, toNs);
        long blockedNs = thread.blockedNs(fromNs, toNs);
        long ownNs = toNs - fromNs - preemptedNs - blockedNs;
        addIfAny(PREEMPTED, node, preemptedNs);
        addIfAny(new Key(Part.Kind.BLOCKED, node.operation, "", ""), node, blockedNs);
        addIfAny(new Key(Part.Kind.OWN, node.operation, "", ""), node, ownNs);
        sampledIn(node.operation).pass(ownNs);
    }

    private void addIfAny(Key key, SpanTree.Node node, long ns) {
        if (ns > 0) {
            add(key, node, ns);
        }
    }

    private Sum add(Key key, SpanTree.Node node, long ns) {
        pathOfNode.get(node.index).ownNs += ns;
        Sum sum = parts.computeIfAbsent(key, first -> new Sum());
        sum.ns += ns;
        return sum;
    }
}

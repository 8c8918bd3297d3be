package dev.ringmark.analysis.spans;

import dev.ringmark.analysis.events.HandOff;
import dev.ringmark.decoder.EventCursor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Sums the time of every span by its path: its operation and those of its ancestors. A span's parent is known only once the
 * spans around it have ended, so spans are held, and nested in batches of bounded size.
 */
public final class CallPaths {
    /** Leaked spans would make a path without end. */
    private static final int MAX_OPEN_DEPTH = 1000;

    /** One span, from its beginning until it is counted. */
    public static final class Call extends SpanNode {
        private int number;

        /** Whether its end may still add to its operation, as a request's does with the route. */
        private boolean isUnsettled;

        private @Nullable CallTree tree;
        private int depth;
        private boolean isDue;

        private Call(EventCursor event, Operation operation, long startNs) {
            super(operation.name(), ThreadKey.of(event), RequestId.of(event), startNs, OPEN);
            handOff = HandOff.read(event);
        }
    }

    private final CallTree root = new CallTree(-1);
    private final Map<Operation, Integer> numbers = new HashMap<>();
    private final List<Operation> operations = new ArrayList<>();
    private final int batchSize;
    private final int maxNodes;
    /** Those that are open, and some that have ended or were dropped since. */
    private final List<Call> begun = new ArrayList<>();
    /** In the order of their ends. */
    private final List<Call> ended = new ArrayList<>();

    /** What was counted inside unsettled calls, until their paths are known. */
    private final IdentityHashMap<Call, CallTree> detached = new IdentityHashMap<>();

    private long countedUpToNs = Long.MIN_VALUE;
    private int nodes;
    private long leastNs;
    private long incomplete;

    public CallPaths(int batchSize, int maxNodes) {
        this.batchSize = batchSize;
        this.maxNodes = maxNodes;
    }

    /** The caller bounds the number of operations. */
    public Call began(EventCursor beginning, Operation operation) {
        Call call = new Call(beginning, operation, beginning.timeNs());
        call.number = numberOf(operation);
        call.isUnsettled = !beginning.definition().operation().isEmpty();
        begun.add(call);
        if (begun.size() > 2 * Math.max(batchSize, SpanPairs.MAX_IN_FLIGHT)) {
            begun.removeIf(each -> !each.isOpen() || each.isDue);
        }
        return call;
    }

    /** Takes null for a span whose beginning was not seen. */
    public void ended(EventCursor end, @Nullable Call beginning, Operation operation) {
        Call call = beginning == null ? new Call(end, operation, SpanNode.startOf(end)) : beginning;
        if (beginning == null || call.isUnsettled) {
            call.number = numberOf(operation);
            call.isUnsettled = false;
        }
        call.endAfter(end.spanDurationNs());
        incomplete += beginning == null && call.startNs() < countedUpToNs ? 1 : 0;
        ended.add(call);
        if (ended.size() >= batchSize) {
            // The latest stay, for a caller that is written as one event and so comes after its callees.
            count(ended.size() - batchSize / 4);
        }
    }

    /** For a span that is no longer followed. */
    public void drop(Call call) {
        call.isDue = true;
        attach(call, root.callee(call.number));
    }

    /** A span that never ended has no call, and the time of the calls inside it. */
    public void finish(int keptNodes) {
        begun.forEach(call -> call.isUnsettled = false);
        count(ended.size());
        begun.clear();
        prune(keptNodes);
    }

    public void halve() {
        prune(nodes / 2);
    }

    public CallTree root() {
        return root;
    }

    public Operation operationOf(CallTree tree) {
        return operations.get(tree.name);
    }

    /** Paths with less total time than this were dropped when memory ran out; 0 if none were. */
    public long leastNs() {
        return leastNs;
    }

    /** How many single-event spans came after spans that ended during them had already been counted. */
    public long incomplete() {
        return incomplete;
    }

    /** A proxy gets the number of its target. */
    private int numberOf(Operation operation) {
        Operation shown = operation.name().isProxy()
                ? new Operation(SpanName.plain(operation.name().text()), operation.label())
                : operation;
        return numbers.computeIfAbsent(shown, first -> {
            operations.add(first);
            return operations.size() - 1;
        });
    }

    private void count(int due) {
        begun.removeIf(call -> !call.isOpen() || call.isDue);
        List<Call> all = new ArrayList<>(begun);
        all.addAll(ended);
        for (Call call : ended.subList(0, due)) {
            call.isDue = true;
            countedUpToNs = call.endNs();
        }
        ended.subList(0, due).clear();
        Nesting.nest(all);
        for (Call call : all) {
            Call parent = (Call) call.parent();
            CallTree above = parent == null ? root : Objects.requireNonNull(parent.tree);
            int depth = parent == null ? 0 : parent.depth;
            boolean isLeftOut = call.isMerged() || (call.isOpen() && depth >= MAX_OPEN_DEPTH);
            call.depth = isLeftOut ? depth : depth + 1;
            if (call.isUnsettled && !isLeftOut) {
                call.tree = detached.computeIfAbsent(call, first -> new CallTree(-1));
            } else {
                call.tree = isLeftOut ? above : above.callee(call.number);
                attach(call, call.tree);
            }
            if (call.isDue && !isLeftOut) {
                call.tree.calls++;
                call.tree.totalNs += (double) call.durationNs();
            }
        }
        // Links to counted calls would keep whole batches alive.
        all.forEach(call -> call.parent = null);
        pruneBelow(0);
        if (nodes > maxNodes) {
            prune(maxNodes / 2);
        }
    }

    private void prune(int keptNodes) {
        for (double boundNs = Math.max(1, leastNs); nodes > keptNodes; boundNs *= 2) {
            leastNs = (long) boundNs;
            pruneBelow(boundNs);
        }
    }

    private void pruneBelow(double boundNs) {
        nodes = root.prune(boundNs) - 1;
        for (CallTree tree : detached.values()) {
            nodes += tree.prune(boundNs) - 1;
        }
    }

    private void attach(Call call, CallTree tree) {
        CallTree counted = detached.isEmpty() ? null : detached.remove(call);
        if (counted != null) {
            tree.takeCalleesOf(counted);
        }
    }
}

package dev.ringmark.analysis.explain;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;

/** Tells which calls on other threads their callers were waiting for, where no park shows it. */
final class Joins {
    private static final long LEAST_TOLERANCE_NS = 1_000_000;

    private final TreeSet<Long> startsNs = new TreeSet<>();
    private final Map<Long, SpanTree.Node> tasksById = new HashMap<>();

    Joins(SpanTree tree) {
        for (SpanTree.Node node : tree.nodes) {
            startsNs.add(node.call.startNs());
            if (node.call.handOff != null) {
                tasksById.put(node.call.id, node);
            }
        }
    }

    /**
     * Whether the caller's time goes to this callee. One on another thread counts if the request went on just when it
     * ended. If parks cannot be seen, it is enough that it ended in time.
     */
    boolean holdsUpCaller(SpanTree.Node node) {
        SpanTree.Node caller = node.caller;
        if (caller == null || caller.lane.equals(node.lane) || node.equals(node.served)) {
            return true;
        }
        Call call = tasksById.getOrDefault(~node.call.id, node).call;
        long toleranceNs = Math.max(LEAST_TOLERANCE_NS, (call.endNs() - node.call.startNs()) / 10);
        long marginNs = caller.call.endNs() - call.endNs();
        Long nextNs = startsNs.ceiling(Math.max(call.startNs() + 1, call.endNs() - LEAST_TOLERANCE_NS));
        return marginNs >= -toleranceNs
                && (marginNs <= toleranceNs
                        || (nextNs != null && nextNs - call.endNs() <= toleranceNs)
                        || !caller.lane.evidence().showsParksOf(caller.call));
    }
}

package dev.ringmark.analysis.spans;

import dev.ringmark.analysis.spans.CallPaths.Call;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;

/** Nests batches of spans, and adds their times to the tree of {@link CallPaths}. One thread uses it at a time. */
final class PathCounter {
    /** Leaked spans would make a path without end. */
    private static final int MAX_OPEN_DEPTH = 1000;

    /** What has happened since the previous batch, in order. */
    record Batch(List<Call> begun, List<Call> ended, List<Call> dropped) {
        Batch() {
            this(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        }
    }

    final CallTree root = new CallTree(-1);
    int nodes;
    long leastNs;
    long incomplete;

    private final int maxNodes;

    /** Those that are open, and some that have ended or were dropped since. */
    private final List<Call> begun = new ArrayList<>();

    /** In the order of their ends. */
    private final List<Call> ended = new ArrayList<>();

    /** What was counted inside unsettled calls, until their paths are known. */
    private final IdentityHashMap<Call, CallTree> detached = new IdentityHashMap<>();

    private long countedUpToNs = Long.MIN_VALUE;

    PathCounter(int maxNodes) {
        this.maxNodes = maxNodes;
    }

    void add(Batch batch) {
        for (Call call : batch.ended()) {
            call.takeEnd();
            incomplete += call.lacksBeginning && call.startNs() < countedUpToNs ? 1 : 0;
        }
        for (Call call : batch.dropped()) {
            call.isDue = true;
            attach(call, root.callee(call.number));
        }
        ended.addAll(batch.ended());
        begun.addAll(batch.begun());
        begun.removeIf(call -> !call.isOpen() || call.isDue);
    }

    /** The latest stay, for a caller that is written as one event and so comes after its callees. */
    void countAllBut(int latest) {
        count(Math.max(0, ended.size() - latest));
    }

    void finish(int keptNodes) {
        begun.forEach(call -> call.isUnsettled = false);
        count(ended.size());
        begun.clear();
        prune(keptNodes);
    }

    private void count(int due) {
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

    void prune(int keptNodes) {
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

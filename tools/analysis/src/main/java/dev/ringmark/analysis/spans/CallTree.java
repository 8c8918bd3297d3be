package dev.ringmark.analysis.spans;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The calls of one operation from one path, with the trees of their callees. No method is recursive, since traced recursion
 * makes deep trees.
 */
public final class CallTree {
    final int name;
    long calls;
    double totalNs;
    /** The larger of its time and that of its callees, which have ended even where it has not. */
    private double weightNs;

    private @Nullable Map<Integer, CallTree> callees;

    CallTree(int name) {
        this.name = name;
    }

    public long calls() {
        return calls;
    }

    public long totalNs() {
        return (long) (calls == 0 ? weightNs : totalNs);
    }

    public Collection<CallTree> callees() {
        return callees == null ? List.of() : callees.values();
    }

    CallTree callee(int calleeName) {
        if (callees == null) {
            callees = new HashMap<>(2);
        }
        return callees.computeIfAbsent(calleeName, CallTree::new);
    }

    /** Adds the other's callees to its own. The other must not be used afterwards. */
    void takeCalleesOf(CallTree other) {
        record Pair(CallTree into, CallTree from) {}
        List<Pair> work = new ArrayList<>(List.of(new Pair(this, other)));
        while (!work.isEmpty()) {
            Pair pair = work.remove(work.size() - 1);
            for (CallTree callee : pair.from().callees()) {
                CallTree same = pair.into().callee(callee.name);
                same.calls += callee.calls;
                same.totalNs += callee.totalNs;
                work.add(new Pair(same, callee));
            }
        }
    }

    /** Drops the subtrees that hold no call, or less time than that. Returns how many nodes are left, including this one. */
    int prune(double leastNs) {
        List<CallTree> all = new ArrayList<>(List.of(this));
        for (int i = 0; i < all.size(); i++) {
            all.addAll(all.get(i).callees());
        }
        int left = 1;
        for (int i = all.size() - 1; i >= 0; i--) {
            CallTree tree = all.get(i);
            double calleesNs = 0;
            for (CallTree callee : tree.callees()) {
                calleesNs += callee.weightNs;
            }
            tree.weightNs = Math.max(tree.totalNs, calleesNs);
            if (tree.callees != null) {
                // A callee weighs no more than its caller, so the subtree of one that goes is already empty.
                tree.callees
                        .values()
                        .removeIf(callee -> callee.weightNs < leastNs
                                || (callee.calls == 0 && callee.callees().isEmpty()));
                left += tree.callees.size();
            }
        }
        return left;
    }
}

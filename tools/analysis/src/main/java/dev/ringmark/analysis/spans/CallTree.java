package dev.ringmark.analysis.spans;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The calls of one name from one path, with the trees of their callees. No method is recursive, since traced recursion
 * makes deep trees.
 */
public final class CallTree {
    private static final @Nullable CallTree[] NONE = {};

    public final int name;
    public long calls;
    public double totalNs;
    public long longestNs;

    /** The note that came with the longest call. */
    public @Nullable String note;

    /** A hash table by name, at most half full. Most trees have one callee or none, for which a map is too large. */
    private @Nullable CallTree[] table = NONE;

    private int callees;

    CallTree(int name) {
        this.name = name;
    }

    /**
     * Adds the tree as a callee, or merges it into the callee of that name. Returns how many nodes merging removed.
     *
     * @param work is empty before and after
     */
    int adopt(CallTree callee, ArrayDeque<CallTree> work) {
        int joined = 0;
        work.push(callee);
        work.push(this);
        while (!work.isEmpty()) {
            CallTree caller = work.pop();
            CallTree added = work.pop();
            CallTree known = caller.putIfAbsent(added);
            if (known != null) {
                joined++;
                known.calls += added.calls;
                known.totalNs += added.totalNs;
                if (added.longestNs > known.longestNs) {
                    known.longestNs = added.longestNs;
                    known.note = added.note;
                }
                for (CallTree next : added.table) {
                    if (next != null) {
                        work.push(next);
                        work.push(known);
                    }
                }
            }
        }
        return joined;
    }

    public List<CallTree> callees() {
        List<CallTree> found = new ArrayList<>(callees);
        for (CallTree callee : table) {
            if (callee != null) {
                found.add(callee);
            }
        }
        return found;
    }

    /** Drops the subtrees with less total time than that. Returns how many nodes are left, including this one. */
    int prune(double leastNs) {
        int left = 0;
        ArrayDeque<CallTree> work = new ArrayDeque<>(List.of(this));
        while (!work.isEmpty()) {
            CallTree tree = work.pop();
            left++;
            List<CallTree> before = tree.callees();
            tree.table = NONE;
            tree.callees = 0;
            for (CallTree callee : before) {
                if (callee.totalNs >= leastNs) {
                    tree.putIfAbsent(callee);
                    work.push(callee);
                }
            }
        }
        return left;
    }

    private @Nullable CallTree putIfAbsent(CallTree callee) {
        CallTree known = callees == 0 ? null : table[slotOf(callee.name)];
        if (known == null) {
            if (2 * ++callees > table.length) {
                grow();
            }
            table[slotOf(callee.name)] = callee;
        }
        return known;
    }

    private void grow() {
        @Nullable CallTree[] old = table;
        table = new CallTree[Math.max(2, 2 * old.length)];
        for (CallTree callee : old) {
            if (callee != null) {
                table[slotOf(callee.name)] = callee;
            }
        }
    }

    private int slotOf(int wanted) {
        int slot = (wanted * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(table.length - 1);
        while (table[slot] != null && Objects.requireNonNull(table[slot]).name != wanted) {
            slot = (slot + 1) & (table.length - 1);
        }
        return slot;
    }
}

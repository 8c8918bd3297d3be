package dev.ringmark.analysis.spans;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Sums the time of every span by its path: its name and those of the spans around it on its thread.
 *
 * <p>Trees are built bottom-up, since a span that is written as one event comes after its callees. So a finished call
 * stays loose (not attached to a caller) for as long as memory allows, in case such a caller follows.
 *
 * @param <K> what tells threads apart
 */
public final class CallPaths<K> {
    /** Leaked spans would grow a stack without bound. Spans above this depth are treated as if written as one event. */
    private static final int MAX_FRAMES = 1000;

    private static final int NO_NAME = -1;

    private record Call(CallTree tree, long startNs) {}

    /** A span that has begun, or the bottom of a thread's stack. */
    public static final class Frame {
        /** How many spans were open on its thread when it began. */
        public final int depth;

        private final List<Frame> stack;
        private final CallTree tree;
        private final long startNs;
        private final ArrayList<Call> loose = new ArrayList<>(0);
        private long settledUpToNs = Long.MIN_VALUE;

        private Frame(List<Frame> stack, CallTree tree, long startNs) {
            this.stack = stack;
            this.tree = tree;
            this.startNs = startNs;
            depth = stack.size() - 1;
            stack.add(this);
        }
    }

    private final CallTree root = new CallTree(NO_NAME);
    private final Map<K, List<Frame>> stacks = new HashMap<>();
    private final ArrayDeque<CallTree> work = new ArrayDeque<>();
    private final int maxNodes;
    private int nodes;
    private int openFrames;
    private long leastNs;
    private long incomplete;

    public CallPaths(int maxNodes) {
        this.maxNodes = maxNodes;
    }

    public @Nullable Frame began(K thread, int name, long startNs) {
        List<Frame> stack = stackOf(thread);
        if (stack.size() > MAX_FRAMES) {
            return null;
        }
        openFrames++;
        return new Frame(stack, new CallTree(name), startNs);
    }

    public void ended(Frame frame, long durationNs, @Nullable String note) {
        frame.tree.note = note;
        Frame caller = leave(frame);
        add(caller, frame.tree, frame.startNs, (double) durationNs);
    }

    /** Adds a span that has no frame, such as one that was written as one event. */
    public void whole(K thread, int name, long startNs, long durationNs, @Nullable String note) {
        List<Frame> stack = stackOf(thread);
        int at = stack.size() - 1;
        while (stack.get(at).startNs > startNs) {
            at--;
        }
        Frame caller = stack.get(at);
        CallTree tree = new CallTree(name);
        tree.note = note;
        List<Call> loose = caller.loose;
        while (!loose.isEmpty() && loose.get(loose.size() - 1).startNs >= startNs) {
            nodes -= tree.adopt(loose.remove(loose.size() - 1).tree, work);
        }
        incomplete += loose.isEmpty() && caller.settledUpToNs > startNs ? 1 : 0;
        add(caller, tree, startNs, (double) durationNs);
    }

    /** Closes a span whose end is not known. Its duration is taken as the sum of the calls inside it. */
    public void abandon(Frame frame) {
        Frame caller = leave(frame);
        List<CallTree> callees = frame.tree.callees();
        if (!callees.isEmpty()) {
            double calleesNs =
                    callees.stream().mapToDouble(tree -> tree.totalNs).sum();
            add(caller, frame.tree, frame.startNs, calleesNs);
        }
    }

    /** Called once no frame is open. */
    public void finish(int keptNodes) {
        settle(0);
        prune(keptNodes);
    }

    public void halve() {
        prune(nodes / 2);
    }

    public CallTree root() {
        return root;
    }

    /** Paths with less total time than this were dropped when memory ran out; 0 if none were. */
    public long leastNs() {
        return leastNs;
    }

    /** How many single-event spans came after their first callees had already been attached to the enclosing frame. */
    public long incomplete() {
        return incomplete;
    }

    private List<Frame> stackOf(K thread) {
        List<Frame> stack = stacks.get(thread);
        if (stack == null) {
            stack = new Frame(new ArrayList<>(2), root, Long.MIN_VALUE).stack;
            stacks.put(thread, stack);
        }
        return stack;
    }

    /** Removes the frame and returns the one below. The frame need not be the top one, since spans may overlap. */
    private Frame leave(Frame frame) {
        int at = frame.stack.lastIndexOf(frame);
        frame.stack.remove(at);
        openFrames--;
        settle(frame, 0);
        return frame.stack.get(at - 1);
    }

    private void add(Frame caller, CallTree tree, long startNs, double durationNs) {
        tree.calls = 1;
        tree.totalNs = durationNs;
        tree.longestNs = (long) durationNs;
        caller.loose.add(new Call(tree, startNs));
        nodes++;
        // A stack costs about as much as four nodes. Open frames are bounded elsewhere, and keep their stacks.
        if (nodes + 4L * Math.max(0, stacks.size() - openFrames) > maxNodes) {
            makeRoom();
        }
    }

    /** Attaches loose calls in the frames with the most first, so a span that stalls with a few callees keeps them. */
    private void makeRoom() {
        for (int kept = maxNodes / 4; kept > 0; kept /= 4) {
            settle(kept);
            if (nodes + 4L * Math.max(0, stacks.size() - openFrames) <= maxNodes / 2) {
                return;
            }
        }
        settle(0);
        prune(maxNodes / 2);
    }

    private void settle(int kept) {
        stacks.values().forEach(stack -> stack.forEach(frame -> settle(frame, kept)));
        stacks.values()
                .removeIf(stack -> stack.size() == 1 && stack.get(0).loose.isEmpty());
    }

    /** Attaches all but the latest {@code kept} loose calls to the frame as its callees. */
    private void settle(Frame frame, int kept) {
        int settled = frame.loose.size() - kept;
        if (settled > 0) {
            for (int i = 0; i < settled; i++) {
                nodes -= frame.tree.adopt(frame.loose.get(i).tree, work);
            }
            frame.settledUpToNs = frame.loose.get(settled - 1).startNs;
            frame.loose.subList(0, settled).clear();
            frame.loose.trimToSize();
        }
    }

    private void prune(int keptNodes) {
        for (double boundNs = Math.max(1, leastNs); nodes > keptNodes; boundNs *= 2) {
            leastNs = (long) boundNs;
            nodes = root.prune(boundNs) - 1;
            for (List<Frame> stack : stacks.values()) {
                for (Frame frame : stack.subList(1, stack.size())) {
                    nodes += frame.tree.prune(boundNs) - 1;
                }
            }
        }
    }
}

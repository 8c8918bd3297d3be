package dev.ringmark.analysis.spans;

import dev.ringmark.analysis.events.HandOff;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the parent of each span, which a trace does not store. Every tool that shows calls inside calls uses this rule.
 *
 * <ul>
 *   <li>A parent contains its child in time, and is not of another request.
 *   <li>It is the innermost such span on the child's thread. If there are several of which none is inside the others, as
 *       on an event loop, the trace cannot tell them apart, and the parent is their common ancestor, if any.
 *   <li>A span with a request id stays inside its request. If its thread has no parent for it there, it goes below the
 *       request's outermost span in that process, since any inner one may merely run in parallel.
 *   <li>A task goes below the span that submitted it, and a request below the call that it answered. These two may outlast their parents.
 * </ul>
 */
@SuppressWarnings("ReferenceEquality") // Nodes have no other equality.
public final class Nesting {
    /** With more interleaved spans than this on a thread, only request ids are followed. It bounds the time for each. */
    private static final int MAX_SEARCHED = 256;

    private static final Comparator<SpanNode> OUTER_FIRST = (one, other) -> one.startNs() != other.startNs()
            ? Long.compare(one.startNs(), other.startNs())
            : Long.compare(other.endNs(), one.endNs());

    private record RequestKey(int process, RequestId id) {}

    /** The spans of one thread or request that may still be running, in the order of their starts. */
    private static final class Running {
        final List<SpanNode> spans = new ArrayList<>(2);
        int skippedPurges;

        @Nullable
        SpanNode latestAt(long timeNs) {
            while (!spans.isEmpty() && spans.get(spans.size() - 1).assumedEndNs <= timeNs) {
                spans.remove(spans.size() - 1);
            }
            return spans.isEmpty() ? null : spans.get(spans.size() - 1);
        }

        /** Drops all that have ended. A long list is purged only now and then. */
        void purge(long timeNs) {
            if (++skippedPurges * MAX_SEARCHED >= spans.size()) {
                skippedPurges = 0;
                spans.removeIf(span -> span.assumedEndNs <= timeNs);
            }
        }
    }

    private final Map<ThreadKey, Running> byThread = new HashMap<>();
    private final Map<RequestKey, Running> byRequest = new HashMap<>();

    private Nesting() {}

    /** Sorts the nodes so that each comes after its parent, and gives each its parent among them. */
    public static void nest(List<? extends SpanNode> nodes) {
        nodes.sort(OUTER_FIRST);
        Nesting nesting = new Nesting();
        int order = 0;
        for (SpanNode node : nodes) {
            node.order = order++;
            nesting.add(node);
        }
    }

    private void add(SpanNode node) {
        Running ofThread = byThread.computeIfAbsent(node.thread, first -> new Running());
        SpanNode parent = parentOnThread(node, ofThread);
        if (node.calledBy != null && node.calledBy.startNs() < node.startNs()) {
            parent = node.calledBy;
            node.isStacked = ofThread.spans.isEmpty();
        }
        RequestId request = node.request;
        if (request != null) {
            Running ofRequest =
                    byRequest.computeIfAbsent(new RequestKey(node.thread.process(), request), first -> new Running());
            if (ofRequest.latestAt(node.startNs()) != null && (parent == null || parent.inRequest == null)) {
                SpanNode inRequest = parentInRequest(node, ofRequest);
                node.isStacked &= inRequest == null || ofThread.spans.isEmpty();
                parent = inRequest == null ? parent : inRequest;
            }
            ofRequest.spans.add(node);
        }
        ofThread.spans.add(node);
        attach(node, parent);
    }

    private static @Nullable SpanNode parentOnThread(SpanNode node, Running running) {
        SpanNode latest = running.latestAt(node.startNs());
        // One that never ended has outlived the span in which it began. If its end was lost, it must not take in all
        // that follows.
        boolean outlives = node.isOpen()
                && latest != null
                && latest.assumedEndNs < SpanNode.OPEN - 1
                && RequestId.mayBeSame(latest.inRequest, node.request);
        node.assumedEndNs = outlives && latest != null ? latest.assumedEndNs + (latest.isOpen() ? 0 : 1) : node.endNs();
        node.isStacked = latest == null || (latest.isStacked && mayContain(latest, node));
        if (node.isStacked) {
            return latest;
        }
        running.purge(node.startNs());
        if (running.spans.size() > MAX_SEARCHED) {
            return null;
        }
        SpanNode parent = innermostOnThread(node, running.spans);
        node.isStacked = areAllAtOrAbove(running.spans, parent);
        return parent;
    }

    private static @Nullable SpanNode parentInRequest(SpanNode node, Running running) {
        running.purge(node.startNs());
        List<SpanNode> spans = running.spans;
        SpanNode parent = spans.size() > MAX_SEARCHED ? null : innermostOnThread(node, spans);
        HandOff handOff = node.handOff;
        parent = (parent == null && handOff != null) ? submitterOf(node, handOff, spans) : parent;
        for (int i = 0; parent == null && i < Math.min(spans.size(), MAX_SEARCHED); i++) {
            SpanNode outer = spans.get(i);
            if (mayContain(outer, node) || (handOff != null && outer.assumedEndNs > node.startNs())) {
                return outer;
            }
        }
        return parent;
    }

    /** The innermost that lasts nearly as long as the task, which ends only just after it has woken whoever waits for it. */
    private static @Nullable SpanNode submitterOf(SpanNode task, HandOff handOff, List<SpanNode> spans) {
        for (int i = spans.size() - 1; i >= Math.max(0, spans.size() - MAX_SEARCHED); i--) {
            SpanNode span = spans.get(i);
            if (span.thread.id() == handOff.submitterId()
                    && span.startNs() <= task.startNs() - handOff.queuedNs()
                    && span.assumedEndNs > task.endNs() - task.durationNs() / 10 - 1) {
                return span;
            }
        }
        return null;
    }

    private static @Nullable SpanNode innermostOnThread(SpanNode node, List<SpanNode> spans) {
        SpanNode found = null;
        SpanNode aboveFirst = null;
        for (int i = spans.size() - 1; i >= 0; i--) {
            SpanNode candidate = spans.get(i);
            if (!candidate.thread.equals(node.thread) || !mayContain(candidate, node)) {
                continue;
            } else if (found == null) {
                found = candidate;
                aboveFirst = candidate;
            }
            aboveFirst = ancestorUpTo(aboveFirst, candidate);
            found = aboveFirst == candidate ? found : commonAncestor(found, candidate);
            if (found == null) {
                return null;
            }
        }
        return found;
    }

    private static boolean areAllAtOrAbove(List<SpanNode> spans, @Nullable SpanNode node) {
        SpanNode above = node;
        for (int i = spans.size() - 1; i >= 0; i--) {
            above = ancestorUpTo(above, spans.get(i));
            if (above != spans.get(i)) {
                return false;
            }
        }
        return true;
    }

    /** The node or its nearest ancestor that does not come after {@code bound}. */
    private static @Nullable SpanNode ancestorUpTo(@Nullable SpanNode node, SpanNode bound) {
        SpanNode above = node;
        while (above != null && above.order > bound.order) {
            above = above.parent;
        }
        return above;
    }

    private static @Nullable SpanNode commonAncestor(SpanNode one, SpanNode other) {
        SpanNode a = one;
        SpanNode b = other;
        while (a != null && b != null && a != b) {
            if (a.order > b.order) {
                a = a.parent;
            } else {
                b = b.parent;
            }
        }
        return a == b ? a : null;
    }

    private static boolean mayContain(SpanNode outer, SpanNode node) {
        return outer.assumedEndNs > node.startNs()
                && outer.assumedEndNs >= node.assumedEndNs
                && RequestId.mayBeSame(outer.inRequest, node.request);
    }

    private static void attach(SpanNode node, @Nullable SpanNode parent) {
        node.parent = parent;
        node.inRequest = node.request != null || parent == null ? node.request : parent.inRequest;
        SpanNode proxy = parent == null ? null : parent.openProxy;
        node.isMerged =
                proxy != null && !node.name.isProxy() && proxy.name.text().equals(node.name.text());
        node.openProxy = node.name.isProxy() ? node : node.isMerged ? null : proxy;
    }
}

package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.events.JvmEvent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Gives each moment of a span to exactly one thing, so that the parts add up to its duration: to a pause of the JVM, or
 * else to the innermost running call, and within that to a wait of its thread. Of calls that run in parallel it takes
 * one that is not waiting for a signal: that on the span's own thread, or else the one that ends last.
 */
final class TimeSplit {
    /** A wait that goes on for longer than this after a pause was not held up by it. */
    private static final long RESUME_NS = 1_000_000;

    private static final int MAX_PARALLEL_SEARCHED = 64;

    /** Takes the consecutive stretches of the span. */
    interface Stretches {
        void own(SpanTree.Node node, long fromNs, long toNs);

        /** In a wait of the node's thread, or a pause. */
        void delayed(SpanTree.Node node, JvmEvent delay, long fromNs, long toNs);

        /** The node's thread had gone on to a span that is not inside the explained one. */
        void displaced(SpanTree.Node node, long ns);
    }

    private record Edge(long timeNs, Runnable change) {}

    private final SpanTree tree;
    private final Call root;
    private final SpanTree.Lane ownLane;
    private final boolean[] holdsUpCaller;
    private final List<Edge> edges = new ArrayList<>();
    private final boolean[] isRunning;
    private final int[] runningCallees;
    /** The running calls that no running callee holds up, the preferred first. */
    private final TreeSet<SpanTree.Node> innermost;

    private final Map<SpanTree.Lane, TreeMap<Long, Integer>> startsOfOthers = new HashMap<>();
    private final Map<SpanTree.Lane, List<JvmEvent>> waits = new HashMap<>();
    private final Map<Evidence, List<JvmEvent>> pauses = new HashMap<>();

    private TimeSplit(SpanTree tree) {
        this.tree = tree;
        root = tree.root().call;
        ownLane = tree.root().lane;
        holdsUpCaller = new boolean[tree.nodes.size()];
        isRunning = new boolean[tree.nodes.size()];
        runningCallees = new int[tree.nodes.size()];
        innermost = new TreeSet<>(Comparator.<SpanTree.Node, Boolean>comparing(node -> !node.lane.equals(ownLane))
                .thenComparing(node -> node.call.endNs(), Comparator.reverseOrder())
                .thenComparingInt(node -> node.index));
    }

    static void split(SpanTree tree, Stretches out) {
        TimeSplit split = new TimeSplit(tree);
        split.addEdges();
        split.sweep(out);
    }

    private void addEdges() {
        Joins joins = new Joins(tree);
        for (SpanTree.Node node : tree.nodes) {
            holdsUpCaller[node.index] = joins.holdsUpCaller(node);
            add(node.call.startNs(), node.call.endNs(), () -> setRunning(node, true), () -> setRunning(node, false));
        }
        for (SpanTree.Other other : tree.others) {
            TreeMap<Long, Integer> starts = startsOfOthers.computeIfAbsent(other.lane(), first -> new TreeMap<>());
            long startNs = other.call().startNs();
            add(
                    startNs,
                    other.call().endNs(),
                    () -> starts.merge(startNs, 1, Integer::sum),
                    () -> starts.computeIfPresent(startNs, (start, count) -> count == 1 ? null : count - 1));
        }
        tree.allEvidence.forEach(this::addDelays);
    }

    private void addDelays(Evidence evidence) {
        for (JvmEvent event : evidence.reported.slowestFirst()) {
            if (event.role() != JvmEvent.Role.THROTTLE) {
                List<JvmEvent> running = event.role() == JvmEvent.Role.PAUSE
                        ? pauses.computeIfAbsent(evidence, first -> new ArrayList<>(1))
                        : waits.computeIfAbsent(
                                new SpanTree.Lane(evidence, event.threadId()), first -> new ArrayList<>(1));
                add(event.startNs(), event.endNs(), () -> running.add(event), () -> running.remove(event));
            }
        }
    }

    private void add(long startNs, long endNs, Runnable start, Runnable end) {
        long fromNs = Math.max(startNs, root.startNs());
        long toNs = Math.min(endNs, root.endNs());
        if (fromNs < toNs) {
            edges.add(new Edge(fromNs, start));
            edges.add(new Edge(toNs, end));
        }
    }

    private void setRunning(SpanTree.Node node, boolean running) {
        isRunning[node.index] = running;
        update(node);
        if (node.caller != null && holdsUpCaller[node.index]) {
            runningCallees[node.caller.index] += running ? 1 : -1;
            update(node.caller);
        }
    }

    private void update(SpanTree.Node node) {
        if (isRunning[node.index] && runningCallees[node.index] == 0) {
            innermost.add(node);
        } else {
            innermost.remove(node);
        }
    }

    private void sweep(Stretches out) {
        edges.sort(Comparator.comparingLong(Edge::timeNs));
        long nowNs = root.startNs();
        for (Edge edge : edges) {
            if (edge.timeNs() > nowNs) {
                assign(nowNs, edge.timeNs(), out);
                nowNs = edge.timeNs();
            }
            edge.change().run();
        }
    }

    private void assign(long fromNs, long toNs, Stretches out) {
        SpanTree.Node node = blamed();
        boolean isDisplaced = isDisplaced(node);
        JvmEvent wait = isDisplaced ? null : waitOf(node);
        JvmEvent pause = pauseOf(node);
        if (pause != null && (wait == null || wait.endNs() - pause.endNs() <= RESUME_NS + pause.durationNs() / 10)) {
            out.delayed(node, pause, fromNs, toNs);
        } else if (wait != null) {
            out.delayed(node, wait, fromNs, toNs);
        } else if (isDisplaced) {
            out.displaced(node, toNs - fromNs);
        } else {
            out.own(node, fromNs, toNs);
        }
    }

    private SpanTree.Node blamed() {
        SpanTree.Node waiting = innermost.first();
        int searched = 0;
        for (SpanTree.Node node : innermost) {
            JvmEvent wait = waitOf(node);
            // A wait for a connection is a park too, but for nothing that the request itself does.
            if (wait == null || !wait.awaitsSignal() || node.call.waitsForPool()) {
                return node;
            }
            // If all wait, the span's own thread is presumably waiting for one of the others.
            waiting = waiting.lane.equals(ownLane) ? node : waiting;
            if (++searched == MAX_PARALLEL_SEARCHED) {
                break;
            }
        }
        return waiting;
    }

    private boolean isDisplaced(SpanTree.Node node) {
        TreeMap<Long, Integer> starts = startsOfOthers.get(node.lane);
        return starts != null && !starts.isEmpty() && starts.lastKey() > node.call.startNs();
    }

    /** The outermost, since a virtual thread parks inside its reads and sleeps. */
    private @Nullable JvmEvent waitOf(SpanTree.Node node) {
        List<JvmEvent> running = waits.getOrDefault(node.lane, List.of());
        return running.isEmpty() || node.call.endedElsewhere ? null : running.get(0);
    }

    /** The JVM reports a collector's pause twice: as that, and as the safepoint around it. */
    private @Nullable JvmEvent pauseOf(SpanTree.Node node) {
        List<JvmEvent> running = pauses.getOrDefault(node.lane.evidence(), List.of());
        for (JvmEvent pause : running) {
            if (pause.name().equals(JvmEvent.GC_PAUSE)) {
                return pause;
            }
        }
        return running.isEmpty() ? null : running.get(0);
    }
}

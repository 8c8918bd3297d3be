package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.spans.Nesting;
import dev.ringmark.analysis.spans.Operation;
import dev.ringmark.analysis.spans.SpanNode;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One span with the calls inside it, those of the requests that it caused in other services included. Apart from them it
 * has the other spans that ran on the same threads.
 */
final class SpanTree {
    /** A thread of the process that the evidence is of. */
    record Lane(Evidence evidence, long threadId) {}

    /** A call in this tree. Other trees may hold the same call. */
    static final class Node {
        final Call call;
        final Lane lane;
        final @Nullable Node caller;
        /** Its place among {@link #nodes}. */
        final int index;
        /** The request of another service that it is or is inside, or null. */
        final @Nullable Node served;

        Operation operation;

        private Node(Call call, Evidence evidence, @Nullable Node caller, int index) {
            this.call = call;
            this.caller = caller;
            this.index = index;
            lane = new Lane(evidence, call.thread.id());
            served = caller == null ? null : caller.lane.evidence().equals(evidence) ? caller.served : this;
            operation = call.operation;
        }
    }

    record Other(Call call, Lane lane) {}

    final Evidence evidence;
    /** Its own, and that of each request that it caused. */
    final List<Evidence> allEvidence = new ArrayList<>();
    /** The span itself first, and each call after its caller. */
    final List<Node> nodes = new ArrayList<>();
    /** Those of other requests, and those whose parent the trace does not tell. */
    final List<Other> others = new ArrayList<>();

    SpanTree(Evidence evidence, Call root) {
        this.evidence = evidence;
        add(evidence, root, null);
        for (int i = 0; i < nodes.size(); i++) {
            Node node = nodes.get(i);
            Evidence served = node.lane.evidence().served.get(node.call);
            if (served != null && served.root != null) {
                add(served, served.root, node);
            }
        }
    }

    Node root() {
        return nodes.get(0);
    }

    /** Without the span itself. */
    List<Node> calls() {
        return nodes.subList(1, nodes.size());
    }

    private void add(Evidence found, Call root, @Nullable Node client) {
        allEvidence.add(found);
        List<Call> calls = new ArrayList<>(List.of(root));
        calls.addAll(found.calls.slowestFirst());
        calls.addAll(found.open);
        Nesting.nest(calls);

        IdentityHashMap<SpanNode, Node> inside = new IdentityHashMap<>();
        inside.put(root, addNode(root, found, client));
        for (Call call : calls) {
            Node caller = inside.get(call.parent());
            if (caller != null) {
                inside.put(call, call.isMerged() ? caller : addNode(call, found, caller));
            } else if (call.id != root.id && (call.request == null || !call.request.equals(root.request))) {
                others.add(new Other(call, new Lane(found, call.thread.id())));
            }
        }
    }

    private Node addNode(Call call, Evidence found, @Nullable Node caller) {
        Node node = new Node(call, found, caller, nodes.size());
        nodes.add(node);
        return node;
    }
}

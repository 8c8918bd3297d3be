package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.spans.Nesting;
import dev.ringmark.analysis.spans.Operation;
import dev.ringmark.analysis.spans.SpanNode;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One span with the calls inside it, and apart from them the other spans that ran on the same threads. */
final class SpanTree {
    /** A call in this tree. Other trees may hold the same call. */
    static final class Node {
        final Call call;
        final @Nullable Node caller;
        /** Its place among {@link #nodes}. */
        final int index;

        Operation operation;

        private Node(Call call, @Nullable Node caller, int index) {
            this.call = call;
            this.caller = caller;
            this.index = index;
            operation = call.operation;
        }
    }

    final Evidence evidence;
    /** The span itself first, and each call after its caller. */
    final List<Node> nodes = new ArrayList<>();
    /** Those of other requests, and those whose parent the trace does not tell. */
    final List<Call> others = new ArrayList<>();

    SpanTree(Evidence evidence, Call root) {
        this.evidence = evidence;
        List<Call> calls = new ArrayList<>(List.of(root));
        calls.addAll(evidence.calls.slowestFirst());
        calls.addAll(evidence.open);
        Nesting.nest(calls);

        IdentityHashMap<SpanNode, Node> inside = new IdentityHashMap<>();
        nodes.add(new Node(root, null, 0));
        inside.put(root, root());
        for (Call call : calls) {
            Node caller = inside.get(call.parent());
            if (caller != null) {
                Node node = call.isMerged() ? caller : new Node(call, caller, nodes.size());
                inside.put(call, node);
                if (!call.isMerged()) {
                    nodes.add(node);
                }
            } else if (call.id != root.id && (call.request == null || !call.request.equals(root.request))) {
                others.add(call);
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
}

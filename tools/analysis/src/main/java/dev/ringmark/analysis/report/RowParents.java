package dev.ringmark.analysis.report;

import dev.ringmark.analysis.spans.Nesting;
import dev.ringmark.analysis.spans.RequestId;
import dev.ringmark.analysis.spans.SpanName;
import dev.ringmark.analysis.spans.SpanNode;
import dev.ringmark.analysis.spans.ThreadKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the parent of each span among the rows of a page. */
final class RowParents {
    private static final class Node extends SpanNode {
        final int index;

        Node(Row row, int index) {
            super(
                    SpanName.plain(row.definition().name()),
                    new ThreadKey(
                            row.thread().key().process().index(),
                            row.thread().key().id()),
                    RequestId.of(row.traceIdHigh(), row.traceIdLow()),
                    row.startNs(),
                    OPEN);
            this.index = index;
            handOff = row.handOff();
            if (row.durationNs() != Row.OPEN) {
                endAfter(row.durationNs());
            }
        }
    }

    private RowParents() {}

    /** For each row, how many rows before it its parent is, or 0 if it has none. Takes {@link CallLinks#callOf}. */
    static List<Integer> distances(List<Row> rows, Map<Long, Long> callOf) {
        List<Node> spans = new ArrayList<>();
        for (int i = 0; i < rows.size(); i++) {
            if (rows.get(i).definition().spanPart() != null) {
                spans.add(new Node(rows.get(i), i));
            }
        }
        Set<Long> calls = new HashSet<>(callOf.values());
        Map<Long, Node> callById = new HashMap<>();
        for (Node span : spans) {
            long id = rows.get(span.index).spanId();
            if (calls.contains(id)) {
                callById.put(id, span);
            }
        }
        spans.forEach(span ->
                span.calledBy = callById.get(callOf.get(rows.get(span.index).spanId())));
        Nesting.nest(spans);
        List<Integer> distances = new ArrayList<>(Collections.nCopies(rows.size(), 0));
        for (Node span : spans) {
            // Where its host's clock is behind, a request seems to begin before its call. It is still that call's.
            SpanNode above = span.calledBy != null
                            && span.calledBy.startNs() >= span.startNs()
                            && span.parent() == null
                            && span.calledBy.thread.process() != span.thread.process()
                    ? span.calledBy
                    : span.parent();
            if (above instanceof Node parent) {
                distances.set(span.index, span.index - parent.index);
            }
        }
        return distances;
    }
}

package dev.ringmark.analysis.report;

import dev.ringmark.analysis.spans.Nesting;
import dev.ringmark.analysis.spans.RequestId;
import dev.ringmark.analysis.spans.SpanName;
import dev.ringmark.analysis.spans.SpanNode;
import dev.ringmark.analysis.spans.ThreadKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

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
            if (row.durationNs() != Row.OPEN) {
                endAfter(row.durationNs());
            }
        }
    }

    private RowParents() {}

    /** For each row, how many rows before it its parent is, or 0 if it has none. */
    static List<Integer> distances(List<Row> rows) {
        List<Node> spans = new ArrayList<>();
        for (int i = 0; i < rows.size(); i++) {
            if (rows.get(i).definition().spanPart() != null) {
                spans.add(new Node(rows.get(i), i));
            }
        }
        Nesting.nest(spans);
        List<Integer> distances = new ArrayList<>(Collections.nCopies(rows.size(), 0));
        for (Node span : spans) {
            if (span.parent() instanceof Node parent) {
                distances.set(span.index, span.index - parent.index);
            }
        }
        return distances;
    }
}

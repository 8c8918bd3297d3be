package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.spans.Operation;
import dev.ringmark.analysis.spans.SpanName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Tells calls apart by their text where their definition names no operation, as when one method runs many statements.
 * A field counts if its values repeat, unlike ids, and if one value stands out in the slow span, unlike a cache's keys.
 */
final class InferredOperations {
    /** The share of its name's time that the leading value must have. */
    private static final int LEADING_PERCENT = 25;

    private record Field(String span, String name) {}

    private static final class Values {
        final Map<String, Long> slowNs = new HashMap<>();
        long calls;

        boolean tellCallsApart() {
            LongSummaryStatistics times =
                    slowNs.values().stream().mapToLong(Long::longValue).summaryStatistics();
            return 2L * slowNs.size() <= calls && times.getMax() >= times.getSum() / 100 * LEADING_PERCENT;
        }
    }

    private InferredOperations() {}

    /** Gives the calls of all those trees their operations. */
    static void apply(SpanTree slow, List<SpanTree> typical) {
        List<SpanTree> trees = new ArrayList<>(typical);
        trees.add(slow);
        Map<Field, Values> byField = new HashMap<>();
        for (SpanTree tree : trees) {
            for (SpanTree.Node node : tree.calls()) {
                for (Call.Text text : node.call.texts) {
                    Values values = byField.computeIfAbsent(
                            new Field(node.call.name.text(), text.field()), first -> new Values());
                    values.calls++;
                    values.slowNs.merge(text.value(), tree.equals(slow) ? node.call.durationNs() : 0, Long::sum);
                }
            }
        }
        byField.values().removeIf(values -> !values.tellCallsApart());
        for (SpanTree tree : trees) {
            for (SpanTree.Node node : tree.calls()) {
                String label = node.call.texts.stream()
                        .filter(text -> byField.containsKey(new Field(node.call.name.text(), text.field())))
                        .map(Call.Text::value)
                        .collect(Collectors.joining(" "));
                node.operation = new Operation(
                        SpanName.plain(node.call.name.text()), (node.call.operation.label() + " " + label).strip());
            }
        }
    }
}

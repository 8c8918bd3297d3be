package dev.ringmark.analysis.explain;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.ringmark.analysis.spans.BoundedOperations;
import dev.ringmark.analysis.spans.Operation;
import dev.ringmark.analysis.stats.OperationTallies;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.analysis.text.Table;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.format.Durations;
import java.io.IOException;
import java.util.List;

/** The overview that comes before the explanations: each operation's count and percentiles, the most time first. */
public final class OperationTable {
    private static final int MAX_TEXT_ROWS = 20;

    private final BoundedOperations operations;
    private final OperationTallies tallies = new OperationTallies();

    OperationTable(EventCursor cursor) {
        operations = new BoundedOperations(cursor);
    }

    void add(Operation operation, EventCursor end) {
        tallies.add(operations.bounded(operation), end.spanDurationNs(), end.spanFailed());
    }

    /** Whole lines that are fit for a terminal, or nothing if no span ended. */
    public String text() {
        List<OperationTallies.Row> rows = tallies.rows();
        if (rows.isEmpty()) {
            return "";
        }
        Table table = new Table("Spans", "Failed", "Total", "p50", "p99", "Max", "Operation");
        for (OperationTallies.Row row : rows.subList(0, Math.min(rows.size(), MAX_TEXT_ROWS))) {
            table.add(
                    Labels.count(row.count()),
                    Labels.count(row.failed()),
                    Durations.rounded(row.totalNs()),
                    Durations.rounded(row.durations().p50Ns()),
                    Durations.rounded(row.durations().p99Ns()),
                    Durations.rounded(row.durations().maxNs()),
                    row.operation().title() + (row.operation().name().isProxy() ? " (proxy)" : ""));
        }
        StringBuilder text = new StringBuilder();
        table.appendTo(text, rows.size());
        return text.toString();
    }

    void write(JsonGenerator json) throws IOException {
        json.writeArrayFieldStart("operations");
        for (OperationTallies.Row row : tallies.rows()) {
            json.writeStartObject();
            row.writeMembers(json);
            json.writeBooleanField("proxy", row.operation().name().isProxy());
            json.writeEndObject();
        }
        json.writeEndArray();
    }
}

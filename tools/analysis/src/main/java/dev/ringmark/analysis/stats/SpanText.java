package dev.ringmark.analysis.stats;

import dev.ringmark.analysis.stats.SpanStats.InFlight;
import dev.ringmark.analysis.stats.SpanStats.Named;
import dev.ringmark.analysis.stats.SpanStats.Percentiles;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.analysis.text.Table;
import dev.ringmark.analysis.text.Timestamps;
import dev.ringmark.format.Durations;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the tables of spans for people: durations by name and operation, the slowest, and those that never ended. */
final class SpanText {
    private static final int MAX_NAME_ROWS = 50;
    private static final int MAX_IN_FLIGHT_ROWS = 20;

    private final TraceStats stats;
    private final StringBuilder text;

    SpanText(TraceStats stats, StringBuilder text) {
        this.stats = stats;
        this.text = text;
    }

    void append() {
        SpanStats spans = stats.spans();
        if (!spans.byName().isEmpty()) {
            appendByName(spans, MAX_NAME_ROWS, text);
        }
        if (!stats.slowest().isEmpty()) {
            appendSlowest();
        }
        if (!spans.inFlight().isEmpty()) {
            appendInFlight(spans.inFlight());
        }
        if (spans.forgotten() > 0) {
            text.append(
                    "More than " + Labels.count(SpanStats.MAX_IN_FLIGHT) + " spans were open at once, so the oldest "
                            + Labels.count(spans.forgotten()) + " were not followed to their ends.\n");
        }
    }

    /** The operations of each name stand below it. Together they get about {@code maxRows} more rows. */
    static void appendByName(SpanStats spans, int maxRows, StringBuilder text) {
        Map<String, List<OperationTallies.Row>> operations = new HashMap<>();
        for (OperationTallies.Row row : spans.byOperation()) {
            operations
                    .computeIfAbsent(row.operation().name().text(), first -> new ArrayList<>())
                    .add(row);
        }
        int rowsPerName = Math.max(1, maxRows / Math.max(1, operations.size()));
        List<Named> names = spans.byName();
        Table table = new Table("Spans", "Failed", "p50", "p99", "p99.9", "Max", "Span");
        for (Named named : names.subList(0, Math.min(names.size(), maxRows))) {
            addRow(table, named.count(), named.failed(), named.durations(), named.name() + notesOn(named));
            addOperations(table, operations.getOrDefault(named.name(), List.of()), rowsPerName);
        }
        table.appendTo(text.append('\n'), 0);
        if (names.size() > maxRows) {
            text.append(Table.more(names.size() - maxRows)).append('\n');
        }
    }

    private static void addOperations(Table table, List<OperationTallies.Row> rows, int maxRows) {
        for (OperationTallies.Row row : rows.subList(0, Math.min(rows.size(), maxRows))) {
            String label = row.operation().label();
            addRow(table, row.count(), row.failed(), row.durations(), "  " + (label.isEmpty() ? "(unknown)" : label));
        }
        if (rows.size() > maxRows) {
            table.add("", "", "", "", "", "", "  " + Table.more(rows.size() - maxRows));
        }
    }

    private static void addRow(Table table, long count, long failed, @Nullable Percentiles durations, String label) {
        table.add(
                Labels.count(count),
                Labels.count(failed),
                durations == null ? "-" : Durations.rounded(durations.p50Ns()),
                durations == null ? "-" : Durations.rounded(durations.p99Ns()),
                durations == null ? "-" : Durations.rounded(durations.p999Ns()),
                durations == null ? "-" : Durations.exact(durations.maxNs()),
                label);
    }

    private static String title(String name, String operation) {
        return operation.isEmpty() ? name : name + " " + operation;
    }

    private static String notesOn(Named named) {
        String threshold =
                named.thresholdNs() == 0 ? "" : " (spans under " + Durations.exact(named.thresholdNs()) + " left out)";
        return threshold + (named.inFlight() == 0 ? "" : " (" + Labels.count(named.inFlight()) + " in flight)");
    }

    private void appendSlowest() {
        Table table = new Table("Began", "Took", "Id", "Slowest spans");
        for (TraceStats.SlowSpan span : stats.slowest()) {
            table.add(
                    Timestamps.format(span.startNs()),
                    Durations.exact(span.durationNs()),
                    Labels.spanId(span.id()),
                    title(span.name(), span.operation()) + (span.failed() ? " (failed)" : "") + " in "
                            + Labels.process(span.process()) + " " + span.thread()
                            + (span.traceId() == null ? "" : " [trace " + span.traceId() + "]"));
        }
        table.appendTo(text.append('\n'), 0);
    }

    private void appendInFlight(List<InFlight> spans) {
        text.append("\nIn flight: " + Labels.count(spans.size()) + " began and never ended");
        text.append(stats.losses().total() > 0 ? ", or their ends were lost\n" : "\n");
        Table table = new Table("Began", "Open for", "Id", "Span");
        for (InFlight span : spans.subList(0, Math.min(spans.size(), MAX_IN_FLIGHT_ROWS))) {
            String traceId = Labels.traceId(span.traceIdHigh(), span.traceIdLow());
            table.add(
                    Timestamps.format(span.beginNs()),
                    Durations.rounded(stats.lastTimeNs() - span.beginNs()),
                    Labels.spanId(span.id()),
                    title(span.name(), span.operationLabel()) + " in " + Labels.process(span.process()) + " "
                            + Labels.thread(span.threadId(), span.threadName())
                            + (traceId == null ? "" : " [trace " + traceId + "]"));
        }
        table.appendTo(text, spans.size());
    }
}

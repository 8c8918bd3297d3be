package dev.ringmark.analysis;

import dev.ringmark.analysis.SpanStats.Durations;
import dev.ringmark.analysis.SpanStats.InFlight;
import dev.ringmark.analysis.SpanStats.Named;
import java.util.ArrayList;
import java.util.List;

/** Writes the tables of spans for people: durations by name, and those that never ended. */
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
            appendByName(spans.byName());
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

    private void appendByName(List<Named> names) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("Spans", "Failed", "p50", "p99", "p99.9", "Max", "Span"));
        for (Named named : names.subList(0, Math.min(names.size(), MAX_NAME_ROWS))) {
            List<String> row = new ArrayList<>(List.of(Labels.count(named.count()), Labels.count(named.failed())));
            row.addAll(cellsOf(named));
            row.add(named.name() + notesOn(named));
            rows.add(row);
        }
        text.append('\n');
        appendTable(rows, names.size());
    }

    private static List<String> cellsOf(Named named) {
        Durations durations = named.durations();
        return durations == null
                ? List.of("-", "-", "-", "-")
                : List.of(
                        Nanos.rounded(durations.p50Ns()),
                        Nanos.rounded(durations.p99Ns()),
                        Nanos.rounded(durations.p999Ns()),
                        Nanos.exact(durations.maxNs()));
    }

    private static String notesOn(Named named) {
        String threshold =
                named.thresholdNs() == 0 ? "" : " (spans under " + Nanos.exact(named.thresholdNs()) + " left out)";
        return threshold + (named.inFlight() == 0 ? "" : " (" + Labels.count(named.inFlight()) + " in flight)");
    }

    private void appendInFlight(List<InFlight> spans) {
        text.append("\nIn flight: " + Labels.count(spans.size()) + " began and never ended");
        text.append(stats.losses().total() > 0 ? ", or their ends were lost\n" : "\n");
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("Began", "Open for", "Id", "Span"));
        for (InFlight span : spans.subList(0, Math.min(spans.size(), MAX_IN_FLIGHT_ROWS))) {
            String traceId = Labels.traceId(span.traceIdHigh(), span.traceIdLow());
            rows.add(List.of(
                    Timestamps.format(span.beginNs()),
                    Nanos.rounded(stats.lastTimeNs() - span.beginNs()),
                    Labels.spanId(span.id()),
                    span.name() + " in " + Labels.process(span.process()) + " "
                            + Labels.thread(span.threadId(), span.threadName())
                            + (traceId == null ? "" : " [trace " + traceId + "]")));
        }
        appendTable(rows, spans.size());
    }

    /** The first row is the heading. The last column is not padded, so its length and script do not matter. */
    private void appendTable(List<List<String>> rows, int total) {
        int[] widths = new int[rows.get(0).size() - 1];
        for (List<String> row : rows) {
            for (int i = 0; i < widths.length; i++) {
                widths[i] = Math.max(widths[i], row.get(i).length());
            }
        }
        for (List<String> row : rows) {
            for (int i = 0; i < widths.length; i++) {
                text.append(" ".repeat(widths[i] - row.get(i).length()) + row.get(i) + "  ");
            }
            text.append(Escapes.forTerminal(row.get(widths.length))).append('\n');
        }
        int more = total - (rows.size() - 1);
        if (more > 0) {
            text.append("(" + Labels.count(more) + " more; --format json lists all)\n");
        }
    }
}

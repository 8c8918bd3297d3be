package dev.ringmark.analysis.stats;

import dev.ringmark.analysis.stats.SpanStats.InFlight;
import dev.ringmark.analysis.stats.SpanStats.Named;
import dev.ringmark.analysis.stats.SpanStats.Percentiles;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.analysis.text.Table;
import dev.ringmark.analysis.text.Timestamps;
import dev.ringmark.format.Durations;
import java.util.List;

/** Writes the tables of spans for people: durations by name, the slowest, and those that never ended. */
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
            appendByName(spans.byName(), MAX_NAME_ROWS, text);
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

    static void appendByName(List<Named> names, int maxRows, StringBuilder text) {
        Table table = new Table("Spans", "Failed", "p50", "p99", "p99.9", "Max", "Span");
        for (Named named : names.subList(0, Math.min(names.size(), maxRows))) {
            Percentiles durations = named.durations();
            table.add(
                    Labels.count(named.count()),
                    Labels.count(named.failed()),
                    durations == null ? "-" : Durations.rounded(durations.p50Ns()),
                    durations == null ? "-" : Durations.rounded(durations.p99Ns()),
                    durations == null ? "-" : Durations.rounded(durations.p999Ns()),
                    durations == null ? "-" : Durations.exact(durations.maxNs()),
                    named.name() + notesOn(named));
        }
        table.appendTo(text.append('\n'), names.size());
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
                    span.name() + (span.failed() ? " (failed)" : "") + " in " + Labels.process(span.process()) + " "
                            + span.thread() + (span.traceId() == null ? "" : " [trace " + span.traceId() + "]"));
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
                    span.name() + " in " + Labels.process(span.process()) + " "
                            + Labels.thread(span.threadId(), span.threadName())
                            + (traceId == null ? "" : " [trace " + traceId + "]"));
        }
        table.appendTo(text, spans.size());
    }
}

package dev.ringmark.analysis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.analysis.TraceStats.EventCount;
import dev.ringmark.analysis.TraceStats.ProcessCount;
import dev.ringmark.analysis.TraceStats.ThreadCount;
import dev.ringmark.analysis.text.Escapes;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.analysis.text.Timestamps;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** Writes statistics for people: the totals, then the busiest event names, processes and threads, then the spans. */
public final class StatsText {
    private static final int MAX_EVENT_ROWS = 20;
    private static final int MAX_OTHER_ROWS = 10;
    private static final int LABEL_WIDTH = 10;
    private static final int SHARE_WIDTH = "  100.0%".length();

    private record Row(long events, String label) {}

    private final TraceStats stats;
    private final StringBuilder text = new StringBuilder();

    private StatsText(TraceStats stats) {
        this.stats = stats;
    }

    public static void write(TraceStats stats, OutputStream out) throws IOException {
        out.write(new StatsText(stats).render().getBytes(UTF_8));
        out.flush();
    }

    private String render() {
        total("Events", Labels.count(stats.events()));
        total("Lost", Labels.count(stats.losses().total()) + stats.losses().causes());
        if (stats.skips().total() > 0) {
            total("Skipped", Labels.count(stats.skips().total()) + stats.skips().causes());
        }
        total("Bytes", Labels.count(stats.bytes()));
        if (stats.events() > 0) {
            total("First", Timestamps.format(stats.firstTimeNs()));
            total("Last", Timestamps.format(stats.lastTimeNs()));
            total(
                    "Duration",
                    BigDecimal.valueOf(stats.durationNs(), 9)
                                    .stripTrailingZeros()
                                    .toPlainString() + " s");
            table("Event", eventRows(), MAX_EVENT_ROWS);
            table("Process", processRows(), MAX_OTHER_ROWS);
            table("Thread", threadRows(), MAX_OTHER_ROWS);
        }
        if (stats.otherThreadEvents() > 0) {
            row(
                    stats.otherThreadEvents(),
                    "(threads after the first " + Labels.count(TraceStats.MAX_THREADS)
                            + ", which are not counted one by one)");
        }
        new SpanText(stats, text).append();
        return text.toString();
    }

    private List<Row> eventRows() {
        List<Row> rows = new ArrayList<>();
        for (EventCount count : stats.byEvent()) {
            rows.add(new Row(count.events(), count.name()));
        }
        return rows;
    }

    private List<Row> processRows() {
        List<Row> rows = new ArrayList<>();
        for (ProcessCount count : stats.byProcess()) {
            String lost = count.lost() == 0 ? "" : " (" + Labels.count(count.lost()) + " lost)";
            String skipped = count.skipped() == 0 ? "" : " (" + Labels.count(count.skipped()) + " skipped)";
            rows.add(new Row(count.events(), Labels.process(count.process()) + lost + skipped));
        }
        return rows;
    }

    private List<Row> threadRows() {
        List<Row> rows = new ArrayList<>();
        for (ThreadCount count : stats.byThread()) {
            String process = stats.byProcess().size() > 1 ? Labels.process(count.process()) + " " : "";
            rows.add(new Row(count.events(), process + count.name()));
        }
        return rows;
    }

    private void total(String label, String value) {
        text.append(label).append(" ".repeat(LABEL_WIDTH - label.length()));
        text.append(Escapes.forTerminal(value)).append('\n');
    }

    private void table(String heading, List<Row> rows, int maxRows) {
        if (rows.isEmpty()) {
            return;
        }
        text.append('\n');
        line("Events", "Share", heading);
        for (Row row : rows.subList(0, Math.min(rows.size(), maxRows))) {
            row(row.events(), row.label());
        }
        if (rows.size() > maxRows) {
            long rest = 0;
            for (Row row : rows.subList(maxRows, rows.size())) {
                rest += row.events();
            }
            row(rest, "(" + Labels.count(rows.size() - maxRows) + " more)");
        }
    }

    private void row(long events, String label) {
        long permille = Math.round(1000.0 * events / stats.events());
        line(Labels.count(events), permille / 10 + "." + permille % 10 + "%", label);
    }

    /** The label comes last, so that the columns line up whatever its length and script. */
    private void line(String events, String share, String label) {
        int eventsWidth =
                Math.max("Events".length(), Labels.count(stats.events()).length());
        text.append(" ".repeat(eventsWidth - events.length())).append(events);
        text.append(" ".repeat(SHARE_WIDTH - share.length())).append(share);
        text.append("  ").append(Escapes.forTerminal(label)).append('\n');
    }
}

package dev.ringmark.analysis.stats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.analysis.stats.TraceStats.EventCount;
import dev.ringmark.analysis.stats.TraceStats.ProcessCount;
import dev.ringmark.analysis.stats.TraceStats.ThreadCount;
import dev.ringmark.analysis.text.Escapes;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.analysis.text.Table;
import dev.ringmark.analysis.text.Timestamps;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Writes statistics for people: the totals, then the busiest event names, processes and threads, then the spans. */
public final class StatsText {
    private static final int MAX_EVENT_ROWS = 20;
    private static final int MAX_OTHER_ROWS = 10;
    private static final int LABEL_WIDTH = 10;
    private static final int MAX_GROUP_ROWS = 50;

    private record Row(long events, long bytes, String label) {}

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
        total(
                "Lost",
                Labels.count(stats.losses().total())
                        + stats.losses().causes()
                        + (stats.losses().packets() == 0
                                ? ""
                                : ", and " + Labels.lost(0, stats.losses().packets())));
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
            total("Rate", Labels.rate(stats.rate(stats.events())) + " events/s");
            table("Event", eventRows(), MAX_EVENT_ROWS);
            table("Process", processRows(), MAX_OTHER_ROWS);
            table("Thread", threadRows(), MAX_OTHER_ROWS);
        }
        if (stats.otherThreadEvents() > 0) {
            text.append("Threads after the first " + Labels.count(TraceStats.MAX_THREADS)
                    + " are not counted one by one. They have " + Labels.events(stats.otherThreadEvents()) + ".\n");
        }
        new SpanText(stats, text).append();
        appendGroups(stats.groups());
        return text.toString();
    }

    private List<Row> eventRows() {
        List<Row> rows = new ArrayList<>();
        for (EventCount count : stats.byEvent()) {
            rows.add(new Row(count.events(), count.bytes(), count.name()));
        }
        return rows;
    }

    private List<Row> processRows() {
        List<Row> rows = new ArrayList<>();
        for (ProcessCount count : stats.byProcess()) {
            String lost = count.lost() == 0 ? "" : " (" + Labels.count(count.lost()) + " lost)";
            String skipped = count.skipped() == 0 ? "" : " (" + Labels.count(count.skipped()) + " skipped)";
            rows.add(new Row(count.events(), count.bytes(), Labels.process(count.process()) + lost + skipped));
        }
        return rows;
    }

    private List<Row> threadRows() {
        List<Row> rows = new ArrayList<>();
        for (ThreadCount count : stats.byThread()) {
            String process = stats.byProcess().size() > 1 ? Labels.process(count.process()) + " " : "";
            rows.add(new Row(count.events(), count.bytes(), process + count.name()));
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
        Table table = new Table("Events", "Share", "Rate/s", "Bytes", heading);
        long restEvents = 0;
        long restBytes = 0;
        for (int i = 0; i < rows.size(); i++) {
            Row row = rows.get(i);
            if (i < maxRows) {
                add(table, row);
            } else {
                restEvents += row.events();
                restBytes += row.bytes();
            }
        }
        if (rows.size() > maxRows) {
            add(table, new Row(restEvents, restBytes, "(" + Labels.count(rows.size() - maxRows) + " more)"));
        }
        table.appendTo(text.append('\n'), 0);
    }

    private void add(Table table, Row row) {
        long permille = Math.round(1000.0 * row.events() / stats.events());
        table.add(
                Labels.count(row.events()),
                permille / 10 + "." + permille % 10 + "%",
                Labels.rate(stats.rate(row.events())),
                Labels.count(row.bytes()),
                row.label());
    }

    private void appendGroups(Groups groups) {
        List<Groups.Row> rows = groups.takeRows();
        if (rows.isEmpty()) {
            return;
        }
        String measured = Objects.requireNonNullElse(groups.breakdown.measured(), "Duration");
        Table table = groups.breakdown.histogram()
                ? new Table("Count", "Min", "Mean", "p50", "p90", "p99", "p99.9", "Max", measured + " of")
                : new Table("Count", "Rate/s", "Group");
        for (Groups.Row row : rows.subList(0, Math.min(rows.size(), MAX_GROUP_ROWS))) {
            long count = row.count().total();
            ValueHistogram.Shape shape = row.shape();
            if (shape == null) {
                table.add(Labels.count(count), Labels.rate(stats.rate(count)), row.label());
            } else {
                table.add(
                        Labels.count(count),
                        row.spell(shape.min()),
                        row.spell(shape.mean()),
                        row.spell(shape.p50()),
                        row.spell(shape.p90()),
                        row.spell(shape.p99()),
                        row.spell(shape.p999()),
                        row.spell(shape.max()),
                        row.label());
            }
        }
        table.appendTo(text.append('\n'), rows.size());
        if (groups.cut() > 0) {
            text.append("There were too many groups, so small ones were dropped on the way, with "
                    + Labels.events(groups.cut()) + ", and counts may be too low. 'ringmark sql' has no such limit.\n");
        }
    }
}

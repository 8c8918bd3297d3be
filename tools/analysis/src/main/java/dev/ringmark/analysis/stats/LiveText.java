package dev.ringmark.analysis.stats;

import dev.ringmark.analysis.MissingEvents;
import dev.ringmark.analysis.stats.LiveFrame.Count;
import dev.ringmark.analysis.stats.LiveFrame.EventRow;
import dev.ringmark.analysis.stats.LiveFrame.ProcessRow;
import dev.ringmark.analysis.stats.ValueHistogram.Bucket;
import dev.ringmark.analysis.stats.ValueHistogram.Shape;
import dev.ringmark.analysis.text.Escapes;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.analysis.text.Table;
import dev.ringmark.analysis.text.Timestamps;
import java.util.List;
import java.util.Objects;

/** Writes one frame for people: the totals, the groups if any were asked for, then events, processes and spans. */
final class LiveText {
    private static final int BAR_CHARS = 40;

    /** A histogram takes about as much room as this many rows. */
    private static final int ROWS_PER_HISTOGRAM = 6;

    private final LiveFrame frame;
    private final int maxRows;
    private final StringBuilder text = new StringBuilder();

    LiveText(LiveFrame frame, int maxRows) {
        this.frame = frame;
        this.maxRows = maxRows;
    }

    String render() {
        appendTotals();
        if (!frame.groups().isEmpty()) {
            appendGroups();
        }
        if (!frame.byEvent().isEmpty()) {
            appendEvents();
        }
        if (!frame.byProcess().isEmpty()) {
            appendProcesses();
        }
        if (!frame.spans().byName().isEmpty()) {
            SpanText.appendByName(frame.spans(), maxRows, text);
        }
        return text.toString();
    }

    private void appendTotals() {
        String time = Timestamps.format(frame.timeNs());
        MissingEvents missing = frame.missing();
        text.append(Escapes.forTerminal(time.substring(0, time.indexOf('.')) + "Z  " + rate(frame.events())
                        + " events/s, " + Labels.count(frame.events().total()) + " in all, "
                        + Labels.count(frame.lost().total()) + " lost"
                        + missing.lost().causes()
                        + (frame.skipped().total() == 0
                                ? ""
                                : ", " + Labels.count(frame.skipped().total()) + " skipped"
                                        + missing.skipped().causes())))
                .append('\n');
        if (frame.missedPackets() > 0) {
            text.append("Fell behind: the events of at least " + Labels.count(frame.missedPackets())
                    + " packets are not counted.\n");
        }
        if (frame.cutEvents() > 0) {
            text.append("Too many groups: the smallest were dropped, with " + Labels.events(frame.cutEvents())
                    + ", so counts may be too low.\n");
        }
    }

    private void appendEvents() {
        Table table = new Table("Rate/s", "Events", "Event");
        for (EventRow row : first(frame.byEvent(), maxRows)) {
            table.add(rate(row.events()), total(row.events()), row.name());
        }
        table.appendTo(text.append('\n'), frame.byEvent().size());
    }

    private void appendProcesses() {
        Table table = new Table("Rate/s", "Events", "Lost/s", "Lost", "Skipped", "Process");
        for (ProcessRow row : first(frame.byProcess(), maxRows)) {
            table.add(
                    rate(row.events()),
                    total(row.events()),
                    rate(row.lost()),
                    total(row.lost()),
                    total(row.skipped()),
                    Labels.process(row.process()));
        }
        table.appendTo(text.append('\n'), frame.byProcess().size());
    }

    private void appendGroups() {
        Table table = frame.breakdown().histogram()
                ? new Table("Rate/s", "Count", "Min", "p50", "p99", "Max", "Group")
                : new Table("Rate/s", "Count", "Group");
        for (Groups.Row row : first(frame.groups(), maxRows)) {
            Shape shape = row.shape();
            if (shape == null) {
                table.add(rate(row.count()), total(row.count()), row.label());
            } else {
                table.add(
                        rate(row.count()),
                        total(row.count()),
                        row.spell(shape.min()),
                        row.spell(shape.p50()),
                        row.spell(shape.p99()),
                        row.spell(shape.max()),
                        row.label());
            }
        }
        table.appendTo(text.append('\n'), frame.groups().size());
        for (Groups.Row row : first(frame.groups(), Math.max(1, maxRows / ROWS_PER_HISTOGRAM))) {
            if (row.shape() != null) {
                appendBars(row, row.shape().buckets());
            }
        }
    }

    private void appendBars(Groups.Row row, List<Bucket> buckets) {
        String measured = Objects.requireNonNullElse(frame.breakdown().measured(), "Duration");
        Table table = new Table("From", "To", "Count", measured + " of " + row.label());
        long most = buckets.stream().mapToLong(Bucket::count).max().orElse(1);
        for (Bucket bucket : buckets) {
            table.add(
                    row.spell(Math.min(bucket.from(), bucket.to())),
                    row.spell(Math.max(bucket.from(), bucket.to())),
                    Labels.count(bucket.count()),
                    "#".repeat((int) Math.ceil((double) BAR_CHARS * bucket.count() / most)));
        }
        table.appendTo(text.append('\n'), buckets.size());
    }

    private String rate(Count count) {
        return Labels.rate(frame.rate(count));
    }

    private static String total(Count count) {
        return Labels.count(count.total());
    }

    private static <T> List<T> first(List<T> rows, int count) {
        return rows.subList(0, Math.min(rows.size(), count));
    }
}

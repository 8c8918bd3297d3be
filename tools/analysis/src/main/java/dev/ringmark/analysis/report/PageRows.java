package dev.ringmark.analysis.report;

import dev.ringmark.analysis.report.SlowestByName.Slow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The rows that go into a page.
 *
 * @param rows by their start, and a span before what is inside it
 * @param slowest by their serials
 * @param complete whether the trace has no others
 * @param startNs the earliest time of anything shown, or 0 if there is nothing
 */
record PageRows(List<Row> rows, Map<Long, Slow> slowest, boolean complete, long startNs, long endNs) {
    private static final Comparator<Row> ORDER = Comparator.comparingLong(Row::startNs)
            .thenComparingLong(row -> row.durationNs() == Row.OPEN ? Long.MIN_VALUE : -row.durationNs())
            .thenComparingLong(Row::serial);

    static PageRows of(TraceDigest digest) {
        List<Row> found = new ArrayList<>(digest.sample.rows());
        found.addAll(digest.longest.slowestFirst());
        found.addAll(digest.longestReported.slowestFirst());
        Map<Long, Slow> slowest = new HashMap<>();
        List<Slow> slow = new ArrayList<>(digest.slowest.all());
        slow.addAll(digest.slowestOfAll.all());
        for (Slow one : slow) {
            slowest.merge(one.span().serial(), one, (a, b) -> a.inside().whole() ? a : b);
            found.add(one.span());
            found.addAll(one.inside().rows());
        }
        found.sort(ORDER);
        List<Row> rows = new ArrayList<>();
        for (Row row : found) {
            if (rows.isEmpty() || rows.get(rows.size() - 1).serial() != row.serial()) {
                rows.add(row);
            }
        }
        long startNs = Math.min(
                digest.firstNs, rows.isEmpty() ? Long.MAX_VALUE : rows.get(0).startNs());
        long endNs = digest.lastNs;
        for (LossRanges.Gap gap : digest.gaps.all()) {
            // Where a loss began may be unknown, or long before anything else.
            startNs = Math.min(startNs, digest.events == 0 ? gap.fromNs() : gap.toNs());
            endNs = Math.max(endNs, gap.toNs());
        }
        boolean complete = rows.size() == digest.sample.offered();
        return startNs > endNs
                ? new PageRows(rows, slowest, complete, 0, 0)
                : new PageRows(rows, slowest, complete, startNs, endNs);
    }
}

package dev.ringmark.analysis.report;

import dev.ringmark.analysis.report.SlowestByName.Slow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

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

    /** What a row has in common with itself as another pass read it. Only instants may be equal in this. */
    private record Identity(
            long spanId, TracedThread.@Nullable Key thread, int definition, long startNs, long durationNs) {
        static Identity of(Row row) {
            return row.definition().spanPart() != null
                    ? new Identity(row.spanId(), null, 0, row.startNs(), row.durationNs())
                    : new Identity(0, row.thread().key(), row.definition().index(), row.startNs(), row.durationNs());
        }
    }

    /** Takes the rows of a later pass too. */
    static PageRows of(TraceDigest digest, List<Row> reread) {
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
        addMissing(reread, rows);
        long startNs = Math.min(
                digest.firstNs, rows.isEmpty() ? Long.MAX_VALUE : rows.get(0).startNs());
        long endNs = digest.lastNs;
        for (LossRanges.Gap gap : digest.gaps.all()) {
            // Where a loss began may be unknown, or long before anything else.
            startNs = Math.min(startNs, digest.events == 0 ? gap.fromNs() : gap.toNs());
            endNs = Math.max(endNs, gap.toNs());
        }
        boolean complete = rows.size() >= digest.sample.offered();
        return startNs > endNs
                ? new PageRows(rows, slowest, complete, 0, 0)
                : new PageRows(rows, slowest, complete, startNs, endNs);
    }

    private static void addMissing(List<Row> reread, List<Row> rows) {
        Map<Identity, Map<Long, Row>> missing = new HashMap<>();
        for (Row row : reread) {
            missing.computeIfAbsent(Identity.of(row), first -> new TreeMap<>()).put(row.serial(), row);
        }
        for (Row row : rows) {
            Map<Long, Row> alike = missing.get(Identity.of(row));
            if (alike != null) {
                alike.values().stream()
                        .filter(other ->
                                row.definition().spanPart() != null || Arrays.equals(row.values(), other.values()))
                        .findFirst()
                        .ifPresent(same -> alike.remove(same.serial()));
            }
        }
        missing.values().forEach(alike -> rows.addAll(alike.values()));
        rows.sort(ORDER);
    }
}

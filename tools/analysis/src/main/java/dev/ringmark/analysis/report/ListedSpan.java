package dev.ringmark.analysis.report;

import dev.ringmark.analysis.explain.Candidates;
import dev.ringmark.analysis.explain.Occurrence;
import dev.ringmark.analysis.report.NameCounts.Timed;
import dev.ringmark.analysis.spans.RequestId;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A span whose request the page holds whole, even if it has only a sample of the trace. */
record ListedSpan(
        long id, TracedThread.Key thread, @Nullable RequestId request, long startNs, long endNs) {
    private static final int OPERATIONS = 50;
    private static final int FAILURES = 20;

    /** Those that are explained, the slowest and a typical one of the main operations, and the longest that failed. */
    static List<ListedSpan> choose(TraceDigest digest) {
        Map<Long, ListedSpan> byId = new LinkedHashMap<>();
        Set<Timed> operations = new LinkedHashSet<>();
        for (Occurrence span : digest.candidates.slowest()) {
            byId.put(
                    span.id(),
                    new ListedSpan(
                            span.id(),
                            TracedThread.Key.of(span.process(), span.threadId()),
                            span.request(),
                            span.startNs(),
                            span.startNs() + span.durationNs()));
            digest.names.operations().stream()
                    .filter(timed -> timed.label.equals(span.operation().label())
                            && timed.name.text.equals(span.operation().name().text()))
                    .forEach(operations::add);
        }
        digest.names.operations().stream()
                .filter(timed -> !timed.name.isJvms)
                .sorted(Comparator.comparing((Timed timed) -> !Candidates.isServer(timed.name.text))
                        .thenComparingDouble(timed -> timed.latencies == null ? 0 : -timed.latencies.totalNs()))
                .limit(OPERATIONS)
                .forEach(operations::add);
        List<Row> ended = digest.sample.rows().stream()
                .filter(row -> row.durationNs() >= 0 && row.definition().spanPart() != null)
                .toList();
        Stream.of(
                        operations.stream().flatMap(timed -> timed.slowest.slowestFirst().stream()),
                        typical(operations, ended, digest.names).stream(),
                        ended.stream()
                                .filter(row -> row.failure() != null)
                                .sorted(Comparator.comparingLong(row -> -row.durationNs()))
                                .limit(FAILURES))
                .flatMap(rows -> rows)
                .forEach(row -> byId.putIfAbsent(
                        row.spanId(),
                        new ListedSpan(row.spanId(), row.thread().key(), row.request(), row.startNs(), row.endNs())));
        return List.copyOf(byId.values());
    }

    /** For each operation, the row that is nearest to its median. */
    private static Collection<Row> typical(Set<Timed> operations, List<Row> ended, NameCounts names) {
        Map<Timed, Long> medians = new HashMap<>();
        for (Timed timed : operations) {
            if (timed.latencies != null) {
                medians.put(timed, timed.latencies.percentileNs(50));
            }
        }
        Map<Timed, Row> nearest = new LinkedHashMap<>();
        for (Row row : ended) {
            Timed timed = names.known(row.definition(), row.operation());
            Long medianNs = medians.get(timed);
            if (timed != null && medianNs != null) {
                nearest.merge(
                        timed,
                        row,
                        (one, other) -> Math.abs(other.durationNs() - medianNs) < Math.abs(one.durationNs() - medianNs)
                                ? other
                                : one);
            }
        }
        return nearest.values();
    }
}

package dev.ringmark.analysis.diff;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.ringmark.analysis.diff.Breakdown.Amount;
import dev.ringmark.analysis.diff.Breakdown.Factor;
import dev.ringmark.analysis.diff.Breakdown.PartChange;
import dev.ringmark.analysis.diff.OperationChange.Verdict;
import dev.ringmark.analysis.explain.Explainer;
import dev.ringmark.analysis.report.TimedTrace;
import dev.ringmark.analysis.spans.BoundedOperations;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.format.EventType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalDouble;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ComparerTest {
    private static final long MS = 1_000_000;

    @TempDir
    Path directory;

    private Shop before;
    private Shop after;

    /** Writes requests that take a millisecond themselves, one after the other. */
    private static final class Shop {
        final TimedTrace trace;
        final EventType request;
        final EventType query;
        final EventType monitor;
        long nowNs;
        long ids;

        Shop(Path directory, long pid) throws IOException {
            trace = new TimedTrace(directory, "shop", pid);
            request = trace.define("request", "route %s", "route");
            query = trace.define("query", "sql %s", "sql");
            monitor = trace.defineReported("jvm:monitor_enter", "waiter %s waiter_tid %ld monitor %s frames %s");
            ids = pid << 32;
        }

        Shop serve(int times, String route, int queries, long queryNs) throws IOException {
            for (int i = 0; i < times; i++) {
                serve(route, queries, queryNs, 0, "", null);
            }
            return this;
        }

        Shop waitForLock(int times, long waitNs, String frame) throws IOException {
            for (int i = 0; i < times; i++) {
                serve("/pay", 0, 0, waitNs, frame, null);
            }
            return this;
        }

        void serve(String route, int queries, long queryNs, long waitNs, String frame, String failure)
                throws IOException {
            long startNs = nowNs;
            long id = ++ids;
            trace.at(nowNs).begin(request, id, route);
            nowNs += MS;
            for (int i = 0; i < queries; i++) {
                trace.at(nowNs).begin(query, ++ids, "select");
                nowNs += queryNs;
                trace.at(nowNs).end(query, ids, queryNs, null);
            }
            if (waitNs > 0) {
                trace.at(nowNs + waitNs).reported(monitor, nowNs, waitNs, "main", 1L, "Ledger", frame);
                nowNs += waitNs;
            }
            trace.at(nowNs).end(request, id, nowNs - startNs, failure);
            nowNs += MS;
        }
    }

    @BeforeEach
    void openTraces() throws IOException {
        before = new Shop(directory.resolve("before"), 42);
        after = new Shop(directory.resolve("after"), 43);
    }

    @Test
    void moreQueriesGrowByCount() throws Exception {
        before.serve(30, "/orders", 2, MS);
        after.serve(30, "/orders", 20, MS);

        Comparison comparison = compare();

        assertThat(find(comparison, "select").verdict()).isEqualTo(Verdict.WITHIN_NOISE);
        OperationChange orders = comparison.operations().get(0);
        assertThat(orders.verdict()).isEqualTo(Verdict.SLOWER);
        assertThat(orders.median().share()).isCloseTo(6, within(0.02));
        assertThat(orders.before().rate()).isCloseTo(30 / 0.119, within(0.01));
        assertThat(orders.breakdown().parts())
                .extracting(PartChange::text, PartChange::factor, PartChange::before, PartChange::after)
                .containsExactly(
                        tuple("calls of select (query)", Factor.COUNT, new Amount(2, 2 * MS), new Amount(20, 20 * MS)));
        assertThat(ComparisonText.of(comparison))
                .contains("+18 ms  calls of select (query), by count: 2 → 20 in a span, 1 ms → 1 ms each\n");
    }

    @Test
    void slowerQueriesGrowByTimeOrByBoth() throws Exception {
        before.serve(30, "/time", 2, MS).serve(30, "/both", 2, MS);
        after.serve(30, "/time", 2, 3 * MS).serve(30, "/both", 6, 3 * MS);

        Comparison comparison = compare();

        assertThat(find(comparison, "/time").breakdown().parts())
                .extracting(PartChange::factor)
                .containsExactly(Factor.TIME);
        assertThat(find(comparison, "/both").breakdown().parts())
                .extracting(PartChange::factor)
                .containsExactly(Factor.BOTH);
    }

    @Test
    void aLockIsTheSameThoughItsLineHasMoved() throws Exception {
        before.waitForLock(30, 2 * MS, "Ledger.charge:7");
        after.waitForLock(30, 9 * MS, "Ledger.charge:12");

        assertThat(find(compare(), "/pay").breakdown().parts())
                .extracting(PartChange::text, PartChange::factor, PartChange::growthNs)
                .containsExactly(tuple("jvm:monitor_enter Ledger at Ledger.charge:12", Factor.TIME, 7.0 * MS));
    }

    @Test
    void aWaitIsNotBlamedIfOnlyOneSideRecordedWaits() throws Exception {
        before.serve(30, "/pay", 0, 0);
        after.waitForLock(30, 9 * MS, "Ledger.charge:12");

        Comparison comparison = compare();

        assertThat(find(comparison, "/pay").breakdown().parts())
                .extracting(PartChange::text, PartChange::growthNs)
                .containsExactly(tuple("own time", 9.0 * MS));
        assertThat(ComparisonText.of(comparison)).contains("waits and pauses count as own time");
    }

    @Test
    void aSlowerTailIsExplainedByTheTailAndExceedsNoLimit() throws Exception {
        for (int i = 0; i < 60; i++) {
            before.serve(10, "/orders", 1, MS);
            after.serve(9, "/orders", 1, MS).serve(1, "/orders", 15, MS);
        }

        OperationChange orders = find(compare(), "/orders");

        assertThat(orders.verdict()).isEqualTo(Verdict.SLOWER_TAIL);
        assertThat(orders.exceeds(0.2)).isFalse();
        assertThat(orders.breakdown().parts().get(0).after().count()).isEqualTo(15);
    }

    @Test
    void eachOperationGetsItsVerdictAndTracedTextStaysText() throws Exception {
        before.serve(30, "/gone", 0, 0).serve(4, "/rare", 1, MS).serve(30, "/quicker", 4, MS);
        after.serve(30, "/new\u001b[2J", 0, 0).serve(4, "/rare", 50, MS).serve(30, "/quicker", 1, MS);
        for (int i = 0; i < 100; i++) {
            before.serve("/failing", 0, 0, 0, "", null);
            after.serve("/failing", 0, 0, 0, "", i % 2 == 0 ? "timeout" : null);
        }

        Comparison comparison = compare();

        assertThat(comparison.operations())
                .extracting(change -> change.operation().label(), OperationChange::verdict, OperationChange::failsMore)
                .containsExactly(
                        tuple("/quicker", Verdict.FASTER, false),
                        tuple("/new\u001b[2J", Verdict.NEW, false),
                        tuple("/gone", Verdict.VANISHED, false),
                        tuple("/failing", Verdict.WITHIN_NOISE, true),
                        tuple("select", Verdict.WITHIN_NOISE, false),
                        tuple("/rare", Verdict.TOO_FEW, false));
        assertThat(ComparisonText.of(comparison)).contains("0% → 50%").doesNotContain("\u001b");
    }

    @Test
    void aLimitUnderTheLeastNoiseLowersIt() throws Exception {
        before.serve(30, "/orders", 1, 99 * MS);
        after.serve(30, "/orders", 1, 107 * MS);
        Path first = before.trace.finish();
        Path second = after.trace.finish();

        assertThat(find(compare(first, second, OptionalDouble.empty()), "/orders")
                        .verdict())
                .isEqualTo(Verdict.WITHIN_NOISE);
        assertThat(find(compare(first, second, OptionalDouble.of(0.05)), "/orders")
                        .exceeds(0.05))
                .isTrue();
    }

    @Test
    void whatIsMissingIsSaid() throws Exception {
        before.serve(30, "/orders", 1, MS).trace.begin(before.request, 7, "/hung");
        after.trace.end(after.request, 8, MS, null);
        after.serve(30, "/orders", 5, MS).trace.lose(17);

        Comparison comparison = compare();

        assertThat(comparison.operations()).noneMatch(change -> change.verdict() == Verdict.NEW);
        assertThat(ComparisonText.of(comparison))
                .contains(
                        "Before: 1 span without an end",
                        "After: 1 span without a beginning",
                        "After: 17 events lost (rings_full 17)",
                        "Events are missing during these spans");
    }

    @Test
    void operationsPastTheLimitAreNeitherNewNorVanished() throws Exception {
        int routes = BoundedOperations.MAX_PER_NAME + 100;
        for (int i = 0; i < routes; i++) {
            before.serve(1, "/" + i, 0, 0);
            after.serve(1, "/" + (routes - 1 - i), 0, 0);
        }

        Comparison comparison = compare();

        assertThat(comparison.operations())
                .extracting(OperationChange::verdict)
                .containsOnly(Verdict.TOO_FEW, Verdict.NOT_COMPARABLE);
        assertThat(comparison.judgesAny()).isFalse();
        assertThat(ComparisonText.of(comparison)).contains("request has too many operations", "more; --format json");
    }

    @Test
    void everySlowerOperationIsExplainedHoweverManyThereAre() throws Exception {
        for (int i = 0; i < 120; i++) {
            before.serve(5, "/" + i, 1, MS);
            after.serve(5, "/" + i, 3, MS);
        }

        assertThat(compare().operations())
                .filteredOn(change -> change.breakdown() != null)
                .hasSize(120);
    }

    @Test
    void theTimeBetweenTwoRunsOfASideLowersNoRate() throws Exception {
        Shop later = new Shop(directory.resolve("before/later"), 44);
        later.nowNs = 3_600_000 * MS;
        later.serve(10, "/orders", 0, 0).trace.finish();
        before.serve(10, "/orders", 0, 0);
        after.serve(10, "/orders", 0, 0);

        Comparison comparison = compare();

        assertThat(comparison.before().durationNs()).isEqualTo(2 * 19 * MS);
        assertThat(comparison.after().durationNs()).isEqualTo(19 * MS);
    }

    private Comparison compare() throws Exception {
        return compare(before.trace.finish(), after.trace.finish(), OptionalDouble.empty());
    }

    private static Comparison compare(Path first, Path second, OptionalDouble limit) throws Exception {
        Explainer.Traces earlier = () -> TimedTrace.open(first);
        Explainer.Traces later = () -> TimedTrace.open(second);
        try (EventCursor one = earlier.open();
                EventCursor other = later.open()) {
            SideTally tally = SideTally.read(one, List.of());
            return Comparer.compare(
                    new Comparer.Input(tally, earlier, earlier),
                    new Comparer.Input(tally.readOther(other), later, later),
                    limit);
        }
    }

    private static OperationChange find(Comparison comparison, String label) {
        return comparison.operations().stream()
                .filter(change -> change.operation().label().equals(label))
                .findFirst()
                .orElseThrow();
    }
}

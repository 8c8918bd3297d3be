package dev.ringmark.analysis.report;

import dev.ringmark.analysis.events.JvmEvent;
import dev.ringmark.analysis.explain.Candidates;
import dev.ringmark.analysis.explain.Explanation;
import dev.ringmark.analysis.report.NameCounts.Name;
import dev.ringmark.analysis.report.OpenSpans.Open;
import dev.ringmark.analysis.report.Row.Extras;
import dev.ringmark.analysis.spans.BoundedOperations;
import dev.ringmark.analysis.spans.CallPaths;
import dev.ringmark.analysis.spans.Operation;
import dev.ringmark.analysis.spans.SlowestSpans;
import dev.ringmark.analysis.spans.SpanNode;
import dev.ringmark.analysis.spans.SpanPairs;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.Loss;
import dev.ringmark.decoder.SpanPart;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What one pass over a cursor collects for the page. All counts are exact; only rows are left out. */
final class TraceDigest {
    private static final int STACK_CHARS = 4000;
    private static final int EXPLAINED = 20;

    final Limits limits;
    final TimeGrid threadGrid;
    final TimeGrid nameGrid;
    final TimeGrid.Series allEvents;
    final NameCounts names;
    final ThreadActivity threads;
    final LossRanges gaps;
    final OpenSpans open;
    final RowSampler sample;
    final SlowestSpans<Row> longest;
    final SlowestSpans<Row> longestReported;
    final SlowestByName slowest;
    final CallPaths paths;
    final BoundedOperations operations;

    /** The slowest spans across all names. These keep their inner rows even when there are many names. */
    final SlowestByName slowestOfAll;

    final Candidates candidates;
    List<Explanation> explanations = List.of();
    long events;
    long firstNs = Long.MAX_VALUE;
    long lastNs = Long.MIN_VALUE;

    private final JvmEvent.Reader jvm = new JvmEvent.Reader();
    private final ValueText values = new ValueText();
    private final SpanPairs<Open> pairs = new SpanPairs<>(new Joining());
    private ThreadActivity.@Nullable State current;

    private TraceDigest(EventCursor cursor, Limits limits) {
        candidates = new Candidates(cursor, EXPLAINED, List.of());
        operations = new BoundedOperations(cursor);
        this.limits = limits;
        threadGrid = new TimeGrid(limits.cells());
        nameGrid = new TimeGrid(limits.cells());
        allEvents = nameGrid.newSeries();
        names = new NameCounts(nameGrid, limits.names());
        threads = new ThreadActivity(threadGrid, limits);
        gaps = new LossRanges(limits.losses());
        open = new OpenSpans(limits.openBytes());
        sample = new RowSampler(limits.sampleBytes());
        longest = new SlowestSpans<>(Integer.MAX_VALUE, limits.longestBytes(), Row::bytes);
        longestReported = new SlowestSpans<>(Integer.MAX_VALUE, limits.longestBytes(), Row::bytes);
        slowest = new SlowestByName(threads, limits.slowestBytes());
        paths = new CallPaths(2 * limits.paths(), 4 * limits.paths());
        slowestOfAll = new SlowestByName(threads, limits.slowestBytes() / 2);
    }

    static TraceDigest of(EventCursor cursor, Limits limits) {
        TraceDigest digest = new TraceDigest(cursor, limits);
        while (cursor.next()) {
            Loss loss = cursor.loss();
            if (loss == null) {
                digest.add(cursor);
            } else {
                digest.gaps.add(cursor.process(), loss);
            }
        }
        digest.finish();
        return digest;
    }

    /** Drops rows for a smaller page, the slowest spans last. Returns false once no rows can be left. */
    boolean shrink(int round) {
        sample.halve();
        if (round >= 1) {
            longest.halveBytes();
            longestReported.halveBytes();
        }
        if (round >= 2) {
            paths.halve();
        }
        if (round >= 3) {
            slowest.halve();
        }
        if (round >= 5) {
            slowestOfAll.halve();
        }
        if (round >= 8) {
            explanations = explanations.subList(0, explanations.size() / 2);
        }
        return round < Integer.SIZE;
    }

    private void add(EventCursor event) {
        long timeNs = event.timeNs();
        events++;
        firstNs = Math.min(firstNs, timeNs);
        lastNs = Math.max(lastNs, timeNs);
        allEvents.add(timeNs);
        Name name = names.of(event.definition());
        name.events.add(timeNs);
        JvmEvent reported = jvm.read(event);
        if (reported != null) {
            addReported(event, reported, name);
            return;
        }
        ThreadActivity.State thread = threads.count(event);
        if (event.definition().spanPart() == null) {
            Row row = row(event, "", thread.thread, Row.INSTANT, 0, true);
            sample.offer(name.index, row);
            threads.remember(thread, row);
        } else {
            current = thread;
            pairs.add(event);
            candidates.add(event);
        }
    }

    /** Adds a JVM event at its own time and on the thread that it blocked, not where and when the agent wrote it. */
    private void addReported(EventCursor event, JvmEvent reported, Name name) {
        TracedThread thread = reported.role() == JvmEvent.Role.WAIT
                ? threads.count(event, reported.threadId(), reported.threadName()).thread
                : threads.count(event, TracedThread.JVM, null).thread;
        String stack = reported.frames().isEmpty() ? null : stackOf(reported.frames());
        Row row = new Row(
                events,
                event.definition(),
                null,
                "",
                thread,
                reported.startNs(),
                reported.durationNs(),
                0,
                0,
                0,
                0,
                values.valuesOf(event),
                Extras.of(null, stack, null));
        names.addSpan(name, "", reported.durationNs(), false);
        sample.offer(name.index, row);
        longestReported.offer(row);
    }

    private void finish() {
        threads.forgetHistories();
        for (Open span : pairs.inFlight()) {
            Name name = names.of(span.beginning.definition());
            names.operation(name, span.operation.label()).open++;
            sample.offer(name.index, span.beginning);
        }
        paths.finish(limits.paths());
    }

    private Row row(
            EventCursor event, String operation, TracedThread thread, long durationNs, int depth, boolean withValues) {
        return new Row(
                events,
                event.definition(),
                null,
                operation,
                thread,
                event.timeNs(),
                durationNs,
                depth,
                durationNs == Row.INSTANT ? 0 : event.spanId(),
                event.traceIdHigh(),
                event.traceIdLow(),
                withValues ? values.valuesOf(event) : null,
                withValues ? Extras.of(null, stackOf(event.stack()), null) : null);
    }

    private static @Nullable String stackOf(@Nullable List<String> frames) {
        return frames == null
                ? null
                : Texts.cut(frames.stream().map(Texts::name).collect(Collectors.joining("\n")), STACK_CHARS);
    }

    private final class Joining implements SpanPairs.Listener<Open> {
        @Override
        public Open began(EventCursor event) {
            ThreadActivity.State thread = Objects.requireNonNull(current);
            int depth = threads.spanBegan(thread);
            Operation operation = operations.of(event);
            Row row = row(event, operation.label(), thread.thread, Row.OPEN, depth, true);
            return open.add(row, paths.began(event, operation), operation);
        }

        @Override
        public void forgot(Open span) {
            open.drop(span);
            paths.drop(span.call);
        }

        @Override
        public void finished(EventCursor event, @Nullable Open begun) {
            ThreadActivity.State ending = Objects.requireNonNull(current);
            Row beginning = begun == null ? null : open.remove(begun);
            ThreadActivity.State thread = beginning == null ? ending : threads.spanEnded(beginning, ending);
            Operation operation = operations.ended(event, begun == null ? null : begun.operation);
            Row span = join(beginning, event, operation.label(), ending.thread);
            Name name = names.of(event.definition());
            names.addSpan(name, operation.label(), span.durationNs(), span.failure() != null);
            sample.offer(name.index, span);
            longest.offer(span);
            slowest.offer(name.index, span, thread);
            slowestOfAll.offer(0, span, thread);
            threads.remember(thread, span);
            paths.ended(event, begun == null ? null : begun.call, operation);
        }

        private Row join(@Nullable Row beginning, EventCursor end, String operation, TracedThread ending) {
            boolean whole = end.definition().spanPart() == SpanPart.WHOLE;
            Row first = beginning != null ? beginning : row(end, operation, ending, Row.OPEN, 0, whole);
            byte[] known = first.values();
            boolean addsResult = !whole && end.definition().resultFields() > 0;
            long durationNs = end.spanDurationNs();
            long startNs = SpanNode.startOf(end);
            return new Row(
                    events,
                    addsResult && known == null ? end.definition() : first.definition(),
                    addsResult && known != null ? end.definition() : null,
                    operation,
                    first.thread(),
                    startNs,
                    durationNs,
                    first.depth(),
                    first.spanId(),
                    first.traceIdHigh(),
                    first.traceIdLow(),
                    addsResult ? values.valuesAfter(known, end) : known,
                    Extras.of(
                            end.spanFailed() ? values.failureOf(end) : null,
                            first.stack(),
                            ending.key().equals(first.thread().key()) ? null : ending));
        }
    }
}

package dev.ringmark.analysis.report;

import dev.ringmark.analysis.ByIndex;
import dev.ringmark.analysis.events.JvmEvent;
import dev.ringmark.analysis.events.Sample;
import dev.ringmark.analysis.events.ThreadState;
import dev.ringmark.analysis.explain.Candidates;
import dev.ringmark.analysis.report.NameCounts.Name;
import dev.ringmark.analysis.report.OpenSpans.Open;
import dev.ringmark.analysis.spans.BoundedOperations;
import dev.ringmark.analysis.spans.CallPaths;
import dev.ringmark.analysis.spans.Operation;
import dev.ringmark.analysis.spans.SlowestSpans;
import dev.ringmark.analysis.spans.SpanPairs;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.Loss;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the first pass over a cursor collects for the page. All counts are exact; only rows are left out. */
final class TraceDigest {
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
    final RowReader rows = new RowReader();
    final Set<Sample.Kind> sampleKinds = EnumSet.noneOf(Sample.Kind.class);
    long switches;
    long events;
    long firstNs = Long.MAX_VALUE;
    long lastNs = Long.MIN_VALUE;

    private final JvmEvent.Reader jvm = new JvmEvent.Reader();
    private final ByIndex<EventDefinition, Boolean> unlisted = new ByIndex<>(NameCounts::isUnlisted);
    private final SpanPairs<Open> pairs = new SpanPairs<>(new Joining());
    private ThreadActivity.@Nullable State current;
    private long lastUnlistedNs;

    private TraceDigest(EventCursor cursor, Limits limits, List<String> chosenFields) {
        candidates = new Candidates(cursor, EXPLAINED, chosenFields);
        candidates.preferServers();
        operations = new BoundedOperations(cursor, chosenFields);
        this.limits = limits;
        threadGrid = new TimeGrid(limits.cells());
        nameGrid = new TimeGrid(limits.cells());
        allEvents = nameGrid.newSeries();
        names = new NameCounts(
                nameGrid,
                limits.names(),
                cursor.definitions().stream().anyMatch(one -> Sample.Kind.of(one.name()) != null));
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
        return of(cursor, limits, List.of());
    }

    /** The {@code chosenFields} tell operations apart, in the spans that have any of them. */
    static TraceDigest of(EventCursor cursor, Limits limits, List<String> chosenFields) {
        TraceDigest digest = new TraceDigest(cursor, limits, chosenFields);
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
        return round < Integer.SIZE;
    }

    private void add(EventCursor event) {
        long timeNs = event.timeNs();
        Name name = names.of(event.definition());
        events++;
        name.events.add(timeNs);
        if (unlisted.get(event.definition().index(), event.definition())) {
            addUnlisted(event);
            return;
        }
        include(timeNs);
        allEvents.add(timeNs);
        JvmEvent reported = jvm.read(event);
        if (reported != null) {
            addReported(event, reported, name);
            return;
        }
        ThreadActivity.State thread = threads.count(event);
        if (event.definition().spanPart() == null) {
            Row row = rows.instant(event, thread.thread);
            sample.offer(name.index, row);
            threads.remember(thread, row);
        } else {
            current = thread;
            pairs.add(event);
            candidates.add(event);
        }
    }

    private void include(long timeNs) {
        firstNs = Math.min(firstNs, timeNs);
        lastNs = Math.max(lastNs, timeNs);
    }

    /** Later passes read these. A cut may hold stacks from long before its time, so those do not widen the page's. */
    private void addUnlisted(EventCursor event) {
        Sample taken = Sample.read(event);
        if (taken != null) {
            sampleKinds.add(taken.kind());
            include(Math.min(taken.timeNs(), event.timeNs()));
            var unused = threads.find(event, taken.threadId(), taken.threadName());
        } else if (event.definition().name().equals(ThreadState.SWITCH)) {
            switches += event.threadId() > 0 ? 1 : 0;
            include(event.timeNs());
        }
        lastUnlistedNs = event.timeNs();
    }

    /** Adds a JVM event on the thread that it blocked, not on the agent's. */
    private void addReported(EventCursor event, JvmEvent reported, Name name) {
        TracedThread thread = reported.role() == JvmEvent.Role.WAIT
                ? threads.find(event, reported.threadId(), reported.threadName()).thread
                : threads.find(event, TracedThread.JVM, null).thread;
        Row row = rows.reported(event, reported, thread);
        names.addSpan(name, row);
        sample.offer(name.index, row);
        longestReported.offer(row);
    }

    private void finish() {
        threads.forgetHistories();
        if (events > 0 && firstNs > lastNs) {
            include(lastUnlistedNs);
        }
        for (Open span : pairs.inFlight()) {
            Name name = names.of(span.beginning.definition());
            names.operation(name, span.operation.label()).open++;
            sample.offer(name.index, span.beginning);
        }
        paths.finish(limits.paths());
    }

    private final class Joining implements SpanPairs.Listener<Open> {
        @Override
        public Open began(EventCursor event) {
            ThreadActivity.State thread = Objects.requireNonNull(current);
            int depth = threads.spanBegan(thread);
            Operation operation = operations.of(event);
            Row row = rows.beginning(event, operation.label(), thread.thread, depth);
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
            Row span = rows.ended(beginning, event, operation.label(), ending.thread);
            Name name = names.of(event.definition());
            names.addSpan(name, span);
            sample.offer(name.index, span);
            longest.offer(span);
            slowest.offer(name.index, span, thread);
            slowestOfAll.offer(0, span, thread);
            threads.remember(thread, span);
            paths.ended(event, begun == null ? null : begun.call, operation);
        }
    }
}

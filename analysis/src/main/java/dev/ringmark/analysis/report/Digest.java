package dev.ringmark.analysis.report;

import dev.ringmark.analysis.report.Names.Name;
import dev.ringmark.analysis.report.OpenSpans.Open;
import dev.ringmark.analysis.report.Row.Extras;
import dev.ringmark.analysis.spans.SpanPairs;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.Loss;
import dev.ringmark.format.SpanPart;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What one pass over a cursor leaves for the page. All counts are exact; only rows are left out. */
final class Digest {
    private static final int STACK_CHARS = 4000;

    final Limits limits;
    final TimeGrid threadGrid;
    final TimeGrid nameGrid;
    final TimeGrid.Series allEvents;
    final Names names;
    final Threads threads;
    final Gaps gaps;
    final OpenSpans open;
    final Sample sample;
    final LongestSpans longest;
    final SlowestSpans slowest;

    /** As if all had one name. Where names are many, these still have room for their insides. */
    final SlowestSpans slowestOfAll;

    long events;
    long firstNs = Long.MAX_VALUE;
    long lastNs = Long.MIN_VALUE;

    private final ValueText values = new ValueText();
    private final SpanPairs<Open> pairs = new SpanPairs<>(new Joining());
    private Threads.@Nullable State current;

    private Digest(Limits limits) {
        this.limits = limits;
        threadGrid = new TimeGrid(limits.cells());
        nameGrid = new TimeGrid(limits.cells());
        allEvents = nameGrid.newSeries();
        names = new Names(nameGrid, limits.names());
        threads = new Threads(threadGrid, limits);
        gaps = new Gaps(limits.losses());
        open = new OpenSpans(limits.openBytes());
        sample = new Sample(limits.sampleBytes());
        longest = new LongestSpans(limits.longestBytes());
        slowest = new SlowestSpans(threads, limits.slowestBytes());
        slowestOfAll = new SlowestSpans(threads, limits.slowestBytes() / 2);
    }

    static Digest of(EventCursor cursor, Limits limits) {
        Digest digest = new Digest(limits);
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

    /** Gives up rows for a smaller page, and the slowest spans last. Returns false once none can be left. */
    boolean shrink(int round) {
        sample.halve();
        if (round >= 1) {
            longest.halve();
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
        events++;
        firstNs = Math.min(firstNs, timeNs);
        lastNs = Math.max(lastNs, timeNs);
        allEvents.add(timeNs);
        Name name = names.of(event.definition());
        name.events.add(timeNs);
        Threads.State thread = threads.count(event);
        if (event.definition().spanPart() == null) {
            Row row = row(event, thread.thread, Row.INSTANT, true);
            sample.offer(name.index, row);
            threads.remember(thread, row);
        } else {
            current = thread;
            pairs.add(event);
        }
    }

    private void finish() {
        threads.forgetHistories();
        for (Open span : pairs.inFlight()) {
            Name name = names.of(span.beginning.definition());
            name.open++;
            sample.offer(name.index, span.beginning);
        }
    }

    private Row row(EventCursor event, TracedThread thread, long durationNs, boolean withValues) {
        return new Row(
                events,
                event.definition(),
                thread,
                event.timeNs(),
                durationNs,
                durationNs == Row.INSTANT ? 0 : event.spanId(),
                event.traceIdHigh(),
                event.traceIdLow(),
                withValues ? values.valuesOf(event) : null,
                withValues ? Extras.of(null, stackOf(event), null) : null);
    }

    private static @Nullable String stackOf(EventCursor event) {
        List<String> frames = event.stack();
        return frames == null
                ? null
                : Texts.cut(frames.stream().map(Texts::name).collect(Collectors.joining("\n")), STACK_CHARS);
    }

    private final class Joining implements SpanPairs.Listener<Open> {
        @Override
        public Open began(EventCursor event) {
            Threads.State thread = Objects.requireNonNull(current);
            threads.spanBegan(thread);
            return open.add(row(event, thread.thread, Row.OPEN, true));
        }

        @Override
        public void forgot(Open span) {
            open.drop(span);
        }

        @Override
        public void finished(EventCursor event, @Nullable Open begun) {
            Threads.State ending = Objects.requireNonNull(current);
            Row beginning = begun == null ? null : open.remove(begun);
            Threads.State thread = beginning == null ? ending : threads.spanEnded(beginning, ending);
            Row span = join(beginning, event, ending.thread);
            Name name = names.of(event.definition());
            names.addSpan(name, span.durationNs(), span.failure() != null);
            sample.offer(name.index, span);
            longest.offer(span);
            slowest.offer(name.index, span, thread);
            slowestOfAll.offer(0, span, thread);
            threads.remember(thread, span);
        }

        private Row join(@Nullable Row beginning, EventCursor end, TracedThread ending) {
            boolean whole = end.definition().spanPart() == SpanPart.WHOLE;
            Row first = beginning != null ? beginning : row(end, ending, Row.OPEN, whole);
            long durationNs = end.spanDurationNs();
            // Only a damaged duration reaches back past the earliest time there is.
            long startNs = end.timeNs() - durationNs > end.timeNs() ? Long.MIN_VALUE : end.timeNs() - durationNs;
            return new Row(
                    events,
                    first.definition(),
                    first.thread(),
                    startNs,
                    durationNs,
                    first.spanId(),
                    first.traceIdHigh(),
                    first.traceIdLow(),
                    first.values(),
                    Extras.of(
                            end.spanFailed() ? values.failureOf(end) : null,
                            first.stack(),
                            ending.key().equals(first.thread().key()) ? null : ending));
        }
    }
}

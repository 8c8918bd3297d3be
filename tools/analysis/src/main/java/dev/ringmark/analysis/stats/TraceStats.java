package dev.ringmark.analysis.stats;

import dev.ringmark.analysis.LossCounts;
import dev.ringmark.analysis.spans.SlowestSpans;
import dev.ringmark.analysis.spans.TimedSpan;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.SpanPart;
import dev.ringmark.decoder.TracedProcess;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Counts of what some traces hold. Each list has the most events first.
 *
 * @param skips the events that were left out on purpose
 * @param bytes the size of the stream files
 * @param firstTimeNs the time of the first event in nanoseconds since 1970, or 0 if there is no event
 * @param lastTimeNs likewise, of the last
 * @param byThread the first {@link #MAX_THREADS} threads to appear
 * @param otherThreadEvents the events of any threads after those
 * @param slowest the slowest first
 */
public record TraceStats(
        long events,
        LossCounts losses,
        LossCounts skips,
        long bytes,
        long firstTimeNs,
        long lastTimeNs,
        List<EventCount> byEvent,
        List<ProcessCount> byProcess,
        List<ThreadCount> byThread,
        long otherThreadEvents,
        SpanStats spans,
        List<SlowSpan> slowest,
        Groups groups) {
    public static final int MAX_THREADS = 10_000;
    public static final int DEFAULT_SLOWEST = 5;
    public static final int MAX_SLOWEST = 100_000;

    public record EventCount(String name, long events, long bytes) {}

    public record ProcessCount(TracedProcess process, long events, long bytes, long lost, long skipped) {}

    public record ThreadCount(TracedProcess process, long id, String name, long events, long bytes) {}

    /** A span that ended, with the thread that ended it. The request's id is null outside a request, and the operation's label may be empty. */
    public record SlowSpan(
            String name,
            String operation,
            long id,
            long startNs,
            long durationNs,
            boolean failed,
            TracedProcess process,
            long threadId,
            String thread,
            @Nullable String traceId)
            implements TimedSpan {
        static SlowSpan endingAt(EventCursor event, String operation) {
            return new SlowSpan(
                    event.definition().name(),
                    operation,
                    event.spanId(),
                    event.timeNs() - event.spanDurationNs(),
                    event.spanDurationNs(),
                    event.spanFailed(),
                    event.process(),
                    event.threadId(),
                    Labels.thread(event.threadId(), event.threadName()),
                    Labels.traceId(event.traceIdHigh(), event.traceIdLow()));
        }
    }

    /** Reads all that is left of the cursor. */
    public static TraceStats collect(EventCursor cursor) {
        return collect(cursor, Breakdown.NONE, DEFAULT_SLOWEST);
    }

    /** The same, with groups and the {@code slowest} slowest spans. */
    public static TraceStats collect(EventCursor cursor, Breakdown breakdown, int slowest) {
        Collector collector = new Collector(breakdown, slowest);
        collector.spans.noteThresholds(cursor);
        while (collector.readSome(cursor)) {
            // The JIT compiles short calls as whole methods, which run faster than on-stack replacement of one loop.
        }
        EventCounts counts = collector.counts;
        long events = collector.events;
        List<ThreadCount> threads = collector.threads.counts();
        for (ThreadCount thread : threads) {
            counts.addToProcess(thread.process(), thread.events(), thread.bytes());
        }
        List<ProcessCount> processes = counts.byProcess(cursor.processes());
        // A trace whose events carry process ids also has a placeholder process without an id.
        processes.removeIf(count -> (count.events() | count.lost() | count.skipped()) == 0
                && (count.process().pid() == EventCursor.UNKNOWN || !cursor.selects(count.process())));
        return new TraceStats(
                events,
                counts.missing().lost(),
                counts.missing().skipped(),
                cursor.streamBytes(),
                events == 0 ? 0 : collector.firstTimeNs,
                events == 0 ? 0 : collector.lastTimeNs,
                mostFirst(counts.byEvent(), EventCount::events),
                mostFirst(processes, ProcessCount::events),
                mostFirst(threads, ThreadCount::events),
                collector.threads.uncountedEvents(),
                collector.spans.stats(),
                collector.slowest.slowestFirst(),
                collector.groups);
    }

    /** Events a second over {@link #durationNs}, or NaN if that is 0. */
    public double rate(long count) {
        return durationNs() == 0 ? Double.NaN : count * 1e9 / durationNs();
    }

    /** What the events take themselves, without the headers of packets. */
    public long eventBytes() {
        long sum = 0;
        for (EventCount count : byEvent) {
            sum += count.bytes();
        }
        return sum;
    }

    /** From the first event to the last. */
    public long durationNs() {
        long duration = lastTimeNs - firstTimeNs;
        return duration < 0 ? Long.MAX_VALUE : duration;
    }

    private static <T> List<T> mostFirst(List<T> counts, ToLongFunction<T> events) {
        counts.sort((a, b) -> Long.compare(events.applyAsLong(b), events.applyAsLong(a)));
        return List.copyOf(counts);
    }

    private static final class Collector {
        private static final int BATCH = 256;

        final EventCounts counts = new EventCounts();
        final ThreadCounter threads = new ThreadCounter();
        final SpanAggregator spans = new SpanAggregator();
        final SlowestSpans<SlowSpan> slowest;
        final Groups groups;
        final boolean grouping;
        int previousDefinition = -1;
        long events;
        long firstTimeNs = Long.MAX_VALUE;
        long lastTimeNs = Long.MIN_VALUE;

        Collector(Breakdown breakdown, int slowestCount) {
            slowest = new SlowestSpans<>(slowestCount);
            groups = new Groups(breakdown, true);
            grouping = breakdown.isAskedFor();
        }

        /** Returns false at the end. */
        boolean readSome(EventCursor cursor) {
            for (int i = 0; i < BATCH; i++) {
                if (!cursor.next()) {
                    return false;
                }
                if (cursor.loss() == null) {
                    addEvent(cursor);
                } else {
                    counts.add(cursor);
                }
            }
            return true;
        }

        private void count(EventCursor event, EventDefinition definition, int times) {
            long bytes = (long) times * event.eventBytes();
            long timeNs = event.timeNs();
            long threadId = event.threadId();
            TracedProcess process = event.process();
            events += times;
            firstTimeNs = Math.min(firstTimeNs, timeNs);
            lastTimeNs = Math.max(lastTimeNs, timeNs);
            counts.addToName(definition, times, bytes);
            // What its threads count is added to a process at the end.
            if (threadId == EventCursor.UNKNOWN || !threads.add(process, threadId, event.threadName(), times, bytes)) {
                counts.addToProcess(process, times, bytes);
            }
        }

        private void addEvent(EventCursor event) {
            EventDefinition definition = event.definition();
            SpanPart part = definition.spanPart();
            count(event, definition, 1);
            if (part != null) {
                spans.add(event);
                if (part != SpanPart.BEGIN && slowest.mayKeep(event.spanDurationNs())) {
                    slowest.offer(SlowSpan.endingAt(event, spans.endedOperation()));
                }
            }
            if (grouping) {
                groups.add(event);
            } else if (definition.index() == previousDefinition) {
                // Where kinds alternate, looking for a run would only cost.
                int alike = event.skipAlike();
                if (alike > 0) {
                    count(event, definition, alike);
                }
            }
            previousDefinition = definition.index();
        }
    }
}

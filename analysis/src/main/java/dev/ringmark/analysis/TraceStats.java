package dev.ringmark.analysis;

import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.TracedProcess;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * Counts of what some traces hold. Each list has the most events first.
 *
 * @param skips the events that were left out on purpose
 * @param bytes the size of the stream files
 * @param firstTimeNs the time of the first event in nanoseconds since 1970, or 0 if there is no event
 * @param lastTimeNs likewise, of the last
 * @param byThread the first {@link #MAX_THREADS} threads to appear
 * @param otherThreadEvents the events of any threads after those
 */
public record TraceStats(
        long events,
        Losses losses,
        Losses skips,
        long bytes,
        long firstTimeNs,
        long lastTimeNs,
        List<EventCount> byEvent,
        List<ProcessCount> byProcess,
        List<ThreadCount> byThread,
        long otherThreadEvents,
        SpanStats spans) {
    public static final int MAX_THREADS = 10_000;

    public record EventCount(String name, long events) {}

    public record ProcessCount(TracedProcess process, long events, long lost, long skipped) {}

    public record ThreadCount(TracedProcess process, long id, String name, long events) {}

    /** Reads all that is left of the cursor. */
    public static TraceStats collect(EventCursor cursor) {
        EventCounts counts = new EventCounts();
        ThreadCounter threads = new ThreadCounter();
        SpanAggregator spans = new SpanAggregator();
        spans.noteThresholds(cursor);
        long events = 0;
        long firstTimeNs = Long.MAX_VALUE;
        long lastTimeNs = Long.MIN_VALUE;
        while (cursor.next()) {
            counts.add(cursor);
            if (cursor.loss() != null) {
                continue;
            }
            events++;
            firstTimeNs = Math.min(firstTimeNs, cursor.timeNs());
            lastTimeNs = Math.max(lastTimeNs, cursor.timeNs());
            spans.add(cursor);
            if (cursor.threadId() != EventCursor.UNKNOWN) {
                threads.add(cursor.process(), cursor.threadId(), cursor.threadName());
            }
        }
        return new TraceStats(
                events,
                counts.missing().lost(),
                counts.missing().skipped(),
                cursor.streamBytes(),
                events == 0 ? 0 : firstTimeNs,
                events == 0 ? 0 : lastTimeNs,
                mostFirst(counts.byEvent(), EventCount::events),
                mostFirst(counts.byProcess(cursor.processes()), ProcessCount::events),
                mostFirst(threads.counts(), ThreadCount::events),
                threads.uncountedEvents(),
                spans.stats());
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
}

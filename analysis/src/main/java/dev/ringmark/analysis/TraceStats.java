package dev.ringmark.analysis;

import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.Loss;
import dev.ringmark.decoder.TracedProcess;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/**
 * Counts of what some traces hold. Each list has the most events first.
 *
 * @param bytes the size of the stream files
 * @param firstTimeNs the time of the first event in nanoseconds since 1970, or 0 if there is no event
 * @param lastTimeNs likewise, of the last
 * @param byThread the first {@link #MAX_THREADS} threads to appear
 * @param otherThreadEvents the events of any threads after those
 */
public record TraceStats(
        long events,
        Losses losses,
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

    public record ProcessCount(TracedProcess process, long events, long lost) {}

    public record ThreadCount(TracedProcess process, long id, String name, long events) {}

    /** Reads all that is left of the cursor. */
    public static TraceStats collect(EventCursor cursor) {
        long[] eventsByDefinition = new long[cursor.definitions().size()];
        long[] eventsByProcess = new long[cursor.processes().size()];
        long[] lostByProcess = new long[eventsByProcess.length];
        ThreadCounter threads = new ThreadCounter();
        SpanAggregator spans = new SpanAggregator();
        spans.noteThresholds(cursor);
        Losses losses = new Losses();
        long events = 0;
        long firstTimeNs = Long.MAX_VALUE;
        long lastTimeNs = Long.MIN_VALUE;
        while (cursor.next()) {
            TracedProcess process = cursor.process();
            Loss loss = cursor.loss();
            if (loss != null) {
                losses.add(loss);
                lostByProcess[process.index()] = Losses.sum(lostByProcess[process.index()], loss.events());
                continue;
            }
            events++;
            firstTimeNs = Math.min(firstTimeNs, cursor.timeNs());
            lastTimeNs = Math.max(lastTimeNs, cursor.timeNs());
            eventsByDefinition[cursor.definition().index()]++;
            eventsByProcess[process.index()]++;
            spans.add(cursor);
            if (cursor.threadId() != EventCursor.UNKNOWN) {
                threads.add(process, cursor.threadId(), cursor.threadName());
            }
        }
        return new TraceStats(
                events,
                losses,
                cursor.streamBytes(),
                events == 0 ? 0 : firstTimeNs,
                events == 0 ? 0 : lastTimeNs,
                mostFirst(byName(cursor.definitions(), eventsByDefinition), EventCount::events),
                mostFirst(byProcess(cursor.processes(), eventsByProcess, lostByProcess), ProcessCount::events),
                mostFirst(threads.counts(), ThreadCount::events),
                threads.uncountedEvents(),
                spans.stats());
    }

    /** From the first event to the last. */
    public long durationNs() {
        long duration = lastTimeNs - firstTimeNs;
        return duration < 0 ? Long.MAX_VALUE : duration;
    }

    /** Definitions that share a name count as one. */
    private static List<EventCount> byName(List<EventDefinition> definitions, long[] events) {
        Map<String, Long> totals = new TreeMap<>();
        for (EventDefinition definition : definitions) {
            if (events[definition.index()] > 0) {
                totals.merge(definition.name(), events[definition.index()], Long::sum);
            }
        }
        List<EventCount> counts = new ArrayList<>();
        for (Map.Entry<String, Long> total : totals.entrySet()) {
            counts.add(new EventCount(total.getKey(), total.getValue()));
        }
        return counts;
    }

    private static List<ProcessCount> byProcess(List<TracedProcess> processes, long[] events, long[] lost) {
        List<ProcessCount> counts = new ArrayList<>();
        for (TracedProcess process : processes) {
            counts.add(new ProcessCount(process, events[process.index()], lost[process.index()]));
        }
        return counts;
    }

    private static <T> List<T> mostFirst(List<T> counts, ToLongFunction<T> events) {
        counts.sort((a, b) -> Long.compare(events.applyAsLong(b), events.applyAsLong(a)));
        return List.copyOf(counts);
    }
}

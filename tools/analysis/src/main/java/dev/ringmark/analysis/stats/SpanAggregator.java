package dev.ringmark.analysis.stats;

import dev.ringmark.analysis.ByIndex;
import dev.ringmark.analysis.spans.BoundedOperations;
import dev.ringmark.analysis.spans.Operation;
import dev.ringmark.analysis.spans.SpanName;
import dev.ringmark.analysis.spans.SpanPairs;
import dev.ringmark.analysis.stats.SpanStats.InFlight;
import dev.ringmark.analysis.stats.SpanStats.Named;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.EventDefinition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Sums up spans by name and by operation, in memory that does not grow with their number. It takes the events of one
 * cursor, and may be asked for its result at any time. Not thread-safe.
 */
public final class SpanAggregator {
    /** Later names get histograms that are a hundredth of the size, but slower and coarser. */
    private static final int FINE_HISTOGRAMS = 64;

    private static final class Tally {
        long count;
        long failed;
        long thresholdNs;

        @Nullable
        DurationHistogram histogram;
    }

    private final class Tallying implements SpanPairs.Listener<InFlight> {
        @Override
        public InFlight began(EventCursor event) {
            EventDefinition definition = event.definition();
            byDefinition.get(definition.index(), definition);
            return new InFlight(
                    definition.name(),
                    definition.operation().isEmpty() ? null : operations(event).of(event),
                    event.spanId(),
                    event.timeNs(),
                    event.process(),
                    event.threadId(),
                    event.threadName(),
                    event.traceIdHigh(),
                    event.traceIdLow());
        }

        @Override
        public void finished(EventCursor event, @Nullable InFlight beginning) {
            EventDefinition definition = event.definition();
            Tally tally = byDefinition.get(definition.index(), definition);
            if (tally.histogram == null) {
                tally.histogram = histograms++ < FINE_HISTOGRAMS ? DurationHistogram.fine() : DurationHistogram.small();
            }
            tally.histogram.add(event.spanDurationNs());
            tally.count++;
            tally.failed += event.spanFailed() ? 1 : 0;
            endedOperation = definition.operation().isEmpty() ? "" : tallyOperation(event, beginning);
        }

        private String tallyOperation(EventCursor end, @Nullable InFlight beginning) {
            String label = operations(end)
                    .ended(end, beginning == null ? null : beginning.operation())
                    .label();
            // A proxy keeps its own name here, as it does in the rows by name.
            Operation operation = new Operation(SpanName.plain(end.definition().name()), label);
            byOperation.add(operation, end.spanDurationNs(), end.spanFailed());
            return label;
        }
    }

    private final Map<String, Tally> tallies = new HashMap<>();
    private final ByIndex<EventDefinition, Tally> byDefinition =
            new ByIndex<>(definition -> tallyOf(definition.name()));
    private final SpanPairs<InFlight> open = new SpanPairs<>(new Tallying());
    private int histograms;
    private OperationTallies byOperation = new OperationTallies();
    private String endedOperation = "";

    /** Made on first use, so that a trace without operations does not pay for loading it. */
    private @Nullable BoundedOperations operations;

    /** Takes note of the cursor's thresholds, so that a name shows even if all of its spans were left out. */
    public void noteThresholds(EventCursor cursor) {
        for (EventDefinition definition : cursor.definitions()) {
            if (definition.thresholdNs() > 0) {
                Tally tally = tallyOf(definition.name());
                tally.thresholdNs = Math.max(tally.thresholdNs, definition.thresholdNs());
            }
        }
    }

    /** Adds the event that the cursor is at, if it is part of a span. */
    public void add(EventCursor event) {
        open.add(event);
    }

    /** The label of the operation of the span that ended last, or the empty string. */
    String endedOperation() {
        return endedOperation;
    }

    /** Starts the counts and durations anew. Spans in flight stay. */
    void forgetEnded() {
        histograms = 0;
        byOperation = new OperationTallies();
        operations = null;
        for (Tally tally : tallies.values()) {
            tally.count = 0;
            tally.failed = 0;
            tally.histogram = null;
        }
    }

    public SpanStats stats() {
        List<InFlight> inFlight = open.inFlight();
        Map<String, Long> inFlightByName = new HashMap<>();
        for (InFlight span : inFlight) {
            inFlightByName.merge(span.name(), 1L, Long::sum);
        }
        List<Named> byName = new ArrayList<>();
        for (Map.Entry<String, Tally> entry : tallies.entrySet()) {
            Tally tally = entry.getValue();
            byName.add(new Named(
                    entry.getKey(),
                    tally.count,
                    tally.failed,
                    inFlightByName.getOrDefault(entry.getKey(), 0L),
                    tally.histogram == null ? null : tally.histogram.durations(),
                    tally.thresholdNs));
        }
        byName.sort(
                (a, b) -> a.count() == b.count() ? a.name().compareTo(b.name()) : Long.compare(b.count(), a.count()));
        return new SpanStats(
                List.copyOf(byName), operations == null ? List.of() : byOperation.rows(), inFlight, open.forgotten());
    }

    private BoundedOperations operations(EventCursor cursor) {
        if (operations == null) {
            operations = new BoundedOperations(cursor);
        }
        return operations;
    }

    private Tally tallyOf(String name) {
        Tally tally = tallies.get(name);
        if (tally == null) {
            tally = new Tally();
            tallies.put(name, tally);
        }
        return tally;
    }
}

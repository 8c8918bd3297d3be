package dev.ringmark.analysis.diff;

import dev.ringmark.analysis.MissingEvents;
import dev.ringmark.analysis.explain.EndedSpans;
import dev.ringmark.analysis.spans.BoundedOperations;
import dev.ringmark.analysis.spans.Operation;
import dev.ringmark.analysis.stats.OperationTallies;
import dev.ringmark.analysis.text.Timestamps;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.Loss;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The first pass over one set of traces: counts and samples the spans of each operation. */
public final class SideTally {
    private static final class Spans {
        final OrderedSample sample;
        long thresholdNs;

        Spans(OrderedSample sample) {
            this.sample = sample;
        }
    }

    final List<String> chosenFields;
    private final BoundedOperations known;
    private final OperationTallies tallies = new OperationTallies();
    private final Map<Operation, Spans> byOperation = new HashMap<>();
    private final OrderedSample.Budget budget = new OrderedSample.Budget();
    private final MissingEvents missing = new MissingEvents();
    private final RecordedTime time = new RecordedTime();
    private long spans;
    private long unclassified;
    private long inFlight;

    private SideTally(List<String> chosenFields, BoundedOperations known) {
        this.chosenFields = chosenFields;
        this.known = known;
    }

    /** Reads the rest of the cursor. The {@code chosenFields} tell operations apart, in the spans that have any of them. */
    public static SideTally read(EventCursor cursor, List<String> chosenFields) {
        return new SideTally(chosenFields, new BoundedOperations(cursor)).addAll(cursor);
    }

    /** Reads the other set. The two share their limit on operations, or one that is past it on one side would seem new. */
    public SideTally readOther(EventCursor cursor) {
        return new SideTally(chosenFields, known).addAll(cursor);
    }

    public Comparison.Side totals() {
        return new Comparison.Side(spans, time.totalNs(), inFlight, unclassified, missing);
    }

    Map<Operation, OperationTally> operations() {
        double seconds = (double) time.totalNs() / Timestamps.NS_PER_SECOND;
        Map<Operation, OperationTally> operations = new LinkedHashMap<>();
        for (OperationTallies.Row row : tallies.rows()) {
            Spans found = Objects.requireNonNull(byOperation.get(row.operation()));
            OperationChange.Figures figures = new OperationChange.Figures(
                    row.count(),
                    row.failed(),
                    seconds > 0 ? (double) row.count() / seconds : Double.NaN,
                    row.totalNs(),
                    row.durations().p50Ns(),
                    row.durations().p99Ns(),
                    found.thresholdNs);
            operations.put(row.operation(), new OperationTally(figures, found.sample));
        }
        return operations;
    }

    private SideTally addAll(EventCursor cursor) {
        EndedSpans ended = new EndedSpans(cursor, chosenFields, this::add);
        while (cursor.next()) {
            Loss loss = cursor.loss();
            if (loss != null) {
                missing.add(loss);
            } else if (cursor.definition().spanPart() != null) {
                time.add(cursor);
                ended.add(cursor);
            }
        }
        inFlight = ended.inFlight();
        return this;
    }

    private void add(EndedSpans.Ended span) {
        if (span.isOperationPartial()) {
            unclassified++;
            return;
        }
        spans++;
        Operation operation = known.bounded(span.operation);
        long durationNs = span.end.spanDurationNs();
        boolean failed = span.end.spanFailed();
        tallies.add(operation, durationNs, failed);
        Spans same = byOperation.computeIfAbsent(operation, first -> new Spans(new OrderedSample(budget)));
        same.sample.add(durationNs, failed);
        same.thresholdNs = Math.max(same.thresholdNs, span.end.definition().thresholdNs());
    }
}

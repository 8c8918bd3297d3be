package dev.ringmark.analysis.diff;

import dev.ringmark.analysis.explain.EndedSpans;
import dev.ringmark.analysis.explain.Occurrence;
import dev.ringmark.analysis.spans.Operation;
import dev.ringmark.decoder.EventCursor;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** The second pass: picks random spans from around a percentile of some operations, which only the first could tell. */
final class SpanPicker {
    private static final int SPANS = 21;

    /** A band is widened to hold this many on each side of the percentile. */
    private static final int LEAST_NEIGHBOURS = 2;

    private static final class Band {
        final List<Occurrence> picked = new ArrayList<>();
        final long fromNs;
        final long toNs;
        long seen;

        Band(long fromNs, long toNs) {
            this.fromNs = fromNs;
            this.toNs = toNs;
        }
    }

    private final Map<Operation, Band> bands = new LinkedHashMap<>();
    private final SplittableRandom random = new SplittableRandom(1);

    /** Takes the percentile as a rank from 0.5 to 1. */
    void want(Operation operation, OrderedSample sample, double rank) {
        long[] sortedNs = sample.sortedNs();
        int last = sortedNs.length - 1;
        int middle = (int) Math.round(rank * last);
        int neighbours = Math.max(Math.min(LEAST_NEIGHBOURS, last / 3), (last - middle) / 4);
        bands.put(
                operation,
                new Band(sortedNs[Math.max(0, middle - neighbours)], sortedNs[Math.min(last, middle + neighbours)]));
    }

    List<Occurrence> pick(EventCursor cursor, List<String> chosenFields) {
        EndedSpans ended = new EndedSpans(cursor, chosenFields, this::offer);
        while (cursor.next()) {
            if (cursor.loss() == null) {
                ended.add(cursor);
            }
        }
        return bands.values().stream().flatMap(band -> band.picked.stream()).toList();
    }

    /** Reservoir sampling. */
    private void offer(EndedSpans.Ended span) {
        Band band = bands.get(span.operation);
        long durationNs = span.end.spanDurationNs();
        if (band == null || durationNs < band.fromNs || durationNs > band.toNs || span.isOperationPartial()) {
            return;
        }
        long place = random.nextLong(++band.seen);
        if (band.picked.size() < SPANS) {
            band.picked.add(span.toOccurrence());
        } else if (place < SPANS) {
            band.picked.set((int) place, span.toOccurrence());
        }
    }
}

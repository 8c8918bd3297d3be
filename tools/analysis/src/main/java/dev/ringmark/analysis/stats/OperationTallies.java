package dev.ringmark.analysis.stats;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.ringmark.analysis.spans.BoundedOperations;
import dev.ringmark.analysis.spans.Operation;
import dev.ringmark.analysis.stats.SpanStats.Percentiles;
import java.io.IOException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Counts and times the spans of each operation. The caller bounds their number, with {@link BoundedOperations}. */
public final class OperationTallies {
    private static final int FINE_HISTOGRAMS = 32;
    private static final int QUICK_HISTOGRAMS = 500;

    /** The spans of one operation that ended. */
    public record Row(Operation operation, long count, long failed, long totalNs, Percentiles durations) {
        /** Into an object that the caller has started. */
        public void writeMembers(JsonGenerator json) throws IOException {
            json.writeStringField("name", operation.name().text());
            json.writeStringField("operation", operation.label().isEmpty() ? null : operation.label());
            json.writeNumberField("count", count);
            json.writeNumberField("failed", failed);
            json.writeNumberField("total_ns", totalNs);
            StatsJson.writePercentiles(durations, json);
        }
    }

    private static final class Tally {
        final DurationHistogram histogram;
        long failed;
        long totalNs;

        Tally(DurationHistogram histogram) {
            this.histogram = histogram;
        }

        Row toRow(Operation operation) {
            return new Row(operation, histogram.count(), failed, totalNs, histogram.durations());
        }
    }

    private final Map<Operation, Tally> tallies = new LinkedHashMap<>();

    public void add(Operation operation, long durationNs, boolean failed) {
        Tally tally = tallies.get(operation);
        if (tally == null) {
            tally = new Tally(newHistogram());
            tallies.put(operation, tally);
        }
        tally.histogram.add(durationNs);
        tally.failed += failed ? 1 : 0;
        tally.totalNs += Math.min(durationNs, Long.MAX_VALUE - tally.totalNs);
    }

    /** The one with the most time in all comes first. */
    public List<Row> rows() {
        return tallies.entrySet().stream()
                .map(entry -> entry.getValue().toRow(entry.getKey()))
                .sorted(Comparator.comparingLong(Row::totalNs).reversed())
                .toList();
    }

    private DurationHistogram newHistogram() {
        if (tallies.size() < FINE_HISTOGRAMS) {
            return DurationHistogram.fine();
        }
        return tallies.size() < QUICK_HISTOGRAMS ? DurationHistogram.coarse() : DurationHistogram.small();
    }
}

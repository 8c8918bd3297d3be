package dev.ringmark.analysis.stats;

import dev.ringmark.analysis.spans.Operation;
import dev.ringmark.analysis.spans.SpanPairs;
import dev.ringmark.decoder.TracedProcess;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link SpanAggregator} has seen.
 *
 * @param byName the most frequent first
 * @param byOperation of the spans whose definitions name one; the most time first
 * @param inFlight the spans that began and have not ended, the oldest first
 * @param forgotten beginnings that were evicted at {@link #MAX_IN_FLIGHT}, and may or may not have ended
 */
public record SpanStats(
        List<Named> byName, List<OperationTallies.Row> byOperation, List<InFlight> inFlight, long forgotten) {
    public static final int MAX_IN_FLIGHT = SpanPairs.MAX_IN_FLIGHT;

    /**
     * The spans of one name.
     *
     * @param count those that ended, the failed among them
     * @param durations null if none ended
     * @param thresholdNs the highest threshold below which spans were left out, or 0
     */
    public record Named(
            String name,
            long count,
            long failed,
            long inFlight,
            @Nullable Percentiles durations,
            long thresholdNs) {}

    /** The maximum is exact. A percentile is never below the true one, and at most 1% above it. */
    public record Percentiles(long p50Ns, long p99Ns, long p999Ns, long maxNs) {}

    /**
     * A span's beginning. Both halves of the request's id are 0 if it has none.
     *
     * @param operation as far as the beginning tells it; null if the definition names none
     */
    public record InFlight(
            String name,
            @Nullable Operation operation,
            long id,
            long beginNs,
            TracedProcess process,
            long threadId,
            @Nullable String threadName,
            long traceIdHigh,
            long traceIdLow) {
        String operationLabel() {
            return operation == null ? "" : operation.label();
        }
    }
}

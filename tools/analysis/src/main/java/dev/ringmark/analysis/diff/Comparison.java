package dev.ringmark.analysis.diff;

import dev.ringmark.analysis.MissingEvents;
import java.util.List;

/**
 * How two sets of traces differ.
 *
 * @param operations in the order of their verdicts, and within each the most important first
 */
public record Comparison(Side before, Side after, List<OperationChange> operations) {
    /**
     * One set of traces.
     *
     * @param durationNs the time in which any process was between its first selected span and its last
     * @param inFlight spans that began and did not end
     * @param unclassified spans that are left out, since their operation is in a beginning that is missing
     */
    public record Side(long spans, long durationNs, long inFlight, long unclassified, MissingEvents missing) {}

    /** Whether the median of any operation could be told from noise. */
    public boolean judgesAny() {
        return operations.stream()
                .map(OperationChange::median)
                .anyMatch(median -> median != null && median.noise().isPresent());
    }
}

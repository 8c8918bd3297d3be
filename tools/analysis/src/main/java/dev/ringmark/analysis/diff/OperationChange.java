package dev.ringmark.analysis.diff;

import dev.ringmark.analysis.spans.Operation;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One operation in both sets of traces.
 *
 * @param before null for a new operation
 * @param after null for one that vanished
 * @param median null unless both have it, like {@code p99}
 * @param failsMore whether the share of failures grew by more than noise
 * @param breakdown null unless it got slower and its spans could be read again
 */
public record OperationChange(
        Operation operation,
        Verdict verdict,
        @Nullable Figures before,
        @Nullable Figures after,
        @Nullable Change median,
        @Nullable Change p99,
        boolean failsMore,
        @Nullable Breakdown breakdown) {
    /** In the order in which they are listed. */
    public enum Verdict {
        SLOWER,
        /** The p99 grew, and the median did not. */
        SLOWER_TAIL,
        FASTER,
        NEW,
        VANISHED,
        /** The sides have different thresholds, or it stands for all operations past the limit. */
        NOT_COMPARABLE,
        WITHIN_NOISE,
        TOO_FEW;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }

        public boolean isSlower() {
            return this == SLOWER || this == SLOWER_TAIL;
        }
    }

    /**
     * The spans of one side.
     *
     * @param rate per second, or NaN if the side has no duration
     * @param thresholdNs shorter spans were not recorded; 0 if all were
     */
    public record Figures(
            long count, long failed, double rate, long totalNs, long p50Ns, long p99Ns, long thresholdNs) {}

    /** Whether the median grew by more than noise, and by more than that share. */
    public boolean exceeds(double limit) {
        return median != null && median.grew() && median.share() > limit;
    }

    OperationChange with(@Nullable Breakdown found) {
        return new OperationChange(operation, verdict, before, after, median, p99, failsMore, found);
    }
}

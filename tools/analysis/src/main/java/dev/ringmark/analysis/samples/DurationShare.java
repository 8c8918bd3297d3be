package dev.ringmark.analysis.samples;

/** The spans of an operation that lie between two shares of its spans, counted from the quickest. */
public record DurationShare(double fromPercent, double toPercent) {
    public static final DurationShare ALL = new DurationShare(0, 100);

    /** The middle half. */
    public static final DurationShare TYPICAL = new DurationShare(25, 75);

    public static DurationShare slowest(double percent) {
        return new DurationShare(100 - percent, 100);
    }

    /** Rounds outwards, so that no share is empty. Ranks count from 0. */
    public boolean includes(long rank, long count) {
        // 100 - 0.1 is a little below 99.9, which must not take in another span.
        double slack = 1e-6;
        return rank >= Math.min((double) (count - 1), Math.floor((double) count * fromPercent / 100 + slack))
                && rank < Math.ceil((double) count * toPercent / 100 - slack);
    }
}

package dev.ringmark.analysis.stats;

import dev.ringmark.analysis.stats.SpanStats.Percentiles;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.PackedHistogram;

/**
 * The durations of one kind of span. Only this class uses HdrHistogram, so the library loads only with the first span.
 */
public final class DurationHistogram {
    /** 146 years. Only a damaged trace has more, and HdrHistogram's buckets overflow near the end of a long. */
    private static final long HIGHEST_NS = 1L << 62;

    private final Histogram histogram;
    private long maxNs;

    private DurationHistogram(Histogram histogram) {
        this.histogram = histogram;
    }

    /** Within 0.1%, and quick. It grows with the longest duration: to 170 KiB for a second, and 432 KiB at most. */
    public static DurationHistogram fine() {
        return new DurationHistogram(new Histogram(3));
    }

    /** Within 1%, and quick. It grows to 24 KiB for a second, and 56 KiB at most. */
    static DurationHistogram coarse() {
        return new DurationHistogram(new Histogram(2));
    }

    /** Within 1%. It stores only the buckets that are used, of 128 for each doubling, in a few bytes each. */
    public static DurationHistogram small() {
        return new DurationHistogram(new PackedHistogram(1, HIGHEST_NS, 2));
    }

    public void add(long durationNs) {
        histogram.recordValue(Math.min(durationNs, HIGHEST_NS));
        maxNs = Math.max(maxNs, durationNs);
    }

    public long count() {
        return histogram.getTotalCount();
    }

    public long maxNs() {
        return maxNs;
    }

    Percentiles durations() {
        return new Percentiles(percentile(50), percentile(99), percentile(99.9), maxNs);
    }

    /** The end of the bucket, which may lie past every real value. */
    public long percentile(double percent) {
        return Math.min(histogram.getValueAtPercentile(percent), maxNs);
    }
}

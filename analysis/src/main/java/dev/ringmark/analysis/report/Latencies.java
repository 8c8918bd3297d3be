package dev.ringmark.analysis.report;

import org.HdrHistogram.Histogram;
import org.HdrHistogram.PackedHistogram;

/** The durations of one name's spans: percentiles, and exact counts in bins of an eighth of a doubling. */
final class Latencies {
    static final int BINS = (Long.SIZE - 3) << 3;

    private static final int BIN_BITS = 3;

    /** HdrHistogram's buckets overflow near the end of a long, which only a damaged trace reaches. */
    private static final long HIGHEST_NS = 1L << 62;

    private final Histogram histogram;
    private final long[] bins = new long[BINS];
    private long failed;
    private double totalNs;
    private long minNs = Long.MAX_VALUE;
    private long maxNs;

    /** A fine one is within 0.1% and takes up to 432 KiB. Otherwise it is within 1%, and small. */
    Latencies(boolean fine) {
        histogram = fine ? new Histogram(3) : new PackedHistogram(1, HIGHEST_NS, 2);
    }

    static int binOf(long durationNs) {
        int shift = Math.max(0, Long.SIZE - 1 - BIN_BITS - Long.numberOfLeadingZeros(durationNs));
        return (shift << BIN_BITS) + (int) (durationNs >> shift);
    }

    /** The shortest duration in the bin. */
    static double startOf(int bin) {
        int shift = Math.max(0, (bin >> BIN_BITS) - 1);
        return Math.scalb((double) (bin - (shift << BIN_BITS)), shift);
    }

    void add(long durationNs, boolean hasFailed) {
        histogram.recordValue(Math.min(durationNs, HIGHEST_NS));
        bins[binOf(durationNs)]++;
        failed += hasFailed ? 1 : 0;
        totalNs += (double) durationNs;
        minNs = Math.min(minNs, durationNs);
        maxNs = Math.max(maxNs, durationNs);
    }

    long count() {
        return histogram.getTotalCount();
    }

    long countIn(int bin) {
        return bins[bin];
    }

    long failed() {
        return failed;
    }

    double totalNs() {
        return totalNs;
    }

    long minNs() {
        return minNs;
    }

    long maxNs() {
        return maxNs;
    }

    long percentileNs(double percent) {
        return Math.min(histogram.getValueAtPercentile(percent), maxNs);
    }
}

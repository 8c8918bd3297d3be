package dev.ringmark.analysis.report;

import dev.ringmark.analysis.DurationHistogram;

/** The durations of one name's spans: percentiles, and exact counts in bins of an eighth of a doubling. */
final class Latencies {
    static final int BINS = (Long.SIZE - 3) << 3;

    private static final int BIN_BITS = 3;

    private final DurationHistogram histogram;
    private final long[] bins = new long[BINS];
    private long failed;
    private double totalNs;
    private long minNs = Long.MAX_VALUE;

    Latencies(DurationHistogram histogram) {
        this.histogram = histogram;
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
        histogram.add(durationNs);
        bins[binOf(durationNs)]++;
        failed += hasFailed ? 1 : 0;
        totalNs += (double) durationNs;
        minNs = Math.min(minNs, durationNs);
    }

    long count() {
        return histogram.count();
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
        return histogram.maxNs();
    }

    long percentileNs(double percent) {
        return histogram.percentile(percent);
    }
}

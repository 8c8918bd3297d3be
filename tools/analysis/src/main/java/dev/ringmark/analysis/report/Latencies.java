package dev.ringmark.analysis.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.ringmark.analysis.stats.DurationHistogram;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The durations of one operation's spans: percentiles, and exact counts in bins of an eighth of a doubling. */
final class Latencies {
    static final int BINS = (Long.SIZE - 3) << 3;

    private static final int BIN_BITS = 3;

    private final @Nullable DurationHistogram histogram;

    /** Only the range from the first used bin to the last, since a function tracer has thousands of names. */
    private long[] bins = {};

    private int firstBin;
    private long count;
    private long failed;
    private double totalNs;
    private long minNs = Long.MAX_VALUE;
    private long maxNs;

    /** Without a histogram, percentiles are taken from the bins. */
    Latencies(@Nullable DurationHistogram histogram) {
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
        if (histogram != null) {
            histogram.add(durationNs);
        }
        int bin = binOf(durationNs);
        if (bin < firstBin || bin >= endBin()) {
            widenTo(bin);
        }
        bins[bin - firstBin]++;
        count++;
        maxNs = Math.max(maxNs, durationNs);
        failed += hasFailed ? 1 : 0;
        totalNs += (double) durationNs;
        minNs = Math.min(minNs, durationNs);
    }

    long count() {
        return count;
    }

    int firstBin() {
        return firstBin;
    }

    private int endBin() {
        return firstBin + bins.length;
    }

    private long countIn(int bin) {
        return bins[bin - firstBin];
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
        if (histogram != null) {
            return histogram.percentile(percent);
        }
        int bin = firstBin;
        for (long seen = countIn(bin); seen < percent * (double) count / 100; seen += countIn(bin)) {
            bin++;
        }
        return Math.min((long) startOf(bin + 1) - 1, maxNs);
    }

    /** Writes where each bin starts. */
    static void writeBins(JsonGenerator json) throws IOException {
        json.writeArrayFieldStart("binStarts");
        for (int bin = 0; bin <= BINS; bin++) {
            json.writeNumber(startOf(bin));
        }
        json.writeEndArray();
    }

    /** Writes members of an object. */
    void write(JsonGenerator json) throws IOException {
        json.writeNumberField("count", count);
        json.writeNumberField("failed", failed);
        json.writeNumberField("total", totalNs);
        json.writeNumberField("min", minNs);
        json.writeNumberField("p50", percentileNs(50));
        json.writeNumberField("p90", percentileNs(90));
        json.writeNumberField("p99", percentileNs(99));
        json.writeNumberField("p99.9", percentileNs(99.9));
        json.writeNumberField("max", maxNs);
        json.writeNumberField("firstBin", firstBin);
        json.writeFieldName("counts");
        json.writeArray(bins, 0, bins.length);
    }

    private void widenTo(int bin) {
        firstBin = count == 0 ? bin : firstBin;
        int first = Math.min(firstBin, bin);
        long[] wider = new long[Math.max(endBin(), bin + 1) - first];
        System.arraycopy(bins, 0, wider, firstBin - first, bins.length);
        bins = wider;
        firstBin = first;
    }
}

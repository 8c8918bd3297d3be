package dev.ringmark.analysis.samples;

/**
 * Ranks the spans of one operation by duration, in two passes and a few KiB. Each gets a rank of its own. Those within
 * 3% of each other may be ranked by their order instead.
 */
public final class DurationRanks {
    private static final int BIN_BITS = 5;

    /** In the first pass the count of each bin, and in the second its next rank. */
    private long[] bins = {};

    private int firstBin;
    private long count;
    private boolean ranking;

    public void add(long durationNs) {
        int bin = binOf(durationNs);
        firstBin = count++ == 0 ? bin : firstBin;
        if (bin < firstBin || bin >= firstBin + bins.length) {
            int first = Math.min(firstBin, bin);
            long[] wider = new long[Math.max(firstBin + bins.length, bin + 1) - first];
            System.arraycopy(bins, 0, wider, firstBin - first, bins.length);
            bins = wider;
            firstBin = first;
        }
        bins[bin - firstBin]++;
    }

    public long count() {
        return count;
    }

    /** From 0 for the quickest. Call it once for each span that was added. */
    public long nextRank(long durationNs) {
        if (!ranking) {
            ranking = true;
            long below = 0;
            for (int i = 0; i < bins.length; i++) {
                below += bins[i];
                bins[i] = below - bins[i];
            }
        }
        return bins[Math.max(0, Math.min(bins.length - 1, binOf(durationNs) - firstBin))]++;
    }

    private static int binOf(long durationNs) {
        int shift = Math.max(0, Long.SIZE - 1 - BIN_BITS - Long.numberOfLeadingZeros(durationNs));
        return (shift << BIN_BITS) + (int) (durationNs >> shift);
    }
}

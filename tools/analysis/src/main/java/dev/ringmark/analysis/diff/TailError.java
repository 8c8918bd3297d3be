package dev.ringmark.analysis.diff;

/**
 * How far a sample's p99 may be from the true one. One burst of slow spans makes a p99 however wide it is, so this looks
 * for the longest duration that over 1% of the spans exceed steadily, all through the sample.
 */
final class TailError {
    private static final double TAIL = 0.01;
    private static final double STEP = 1.15;

    private TailError() {}

    /** The logarithm of the ratio of the p99 to that duration, which is too high with that probability. */
    static double of(OrderedSample sample, double probability) {
        long[] sortedNs = sample.sortedNs();
        double independentVariance = TAIL * (1 - TAIL) / sample.size();
        double critical = StudentT.critical(probability, MeanError.MAX_COSINES);
        long boundNs = sortedNs[0];
        for (double share = TAIL * STEP; share < 1; share *= STEP) {
            long candidateNs = exceededBy(share, sortedNs);
            MeanError error = MeanError.of(sample.size(), slot -> sample.durationNs(slot) >= candidateNs ? 1 : 0)
                    .atLeast(independentVariance);
            if (share - TAIL > critical * Math.sqrt(error.variance())) {
                boundNs = candidateNs;
                break;
            }
        }
        return Math.log((double) Math.max(1, exceededBy(TAIL, sortedNs)) / (double) Math.max(1, boundNs));
    }

    private static long exceededBy(double share, long[] sortedNs) {
        return sortedNs[(int) ((1 - share) * sortedNs.length)];
    }
}

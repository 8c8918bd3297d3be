package dev.ringmark.analysis.diff;

/**
 * How far a sample's median may be from the true one, by Woodruff's method: the error of the share of spans below it is
 * carried over to durations through the sample's own distribution. So it assumes no shape, and outliers do not count.
 */
final class MedianError {
    /** Past the quartiles it extrapolates, since a warm-up or single spans would decide there. */
    private static final double MAX_REACH = 0.25;

    private final long[] sortedNs;
    private final MeanError shareBelow;

    MedianError(OrderedSample sample) {
        sortedNs = sample.sortedNs();
        long medianNs = sortedNs[(sortedNs.length - 1) / 2];
        shareBelow = MeanError.of(sample.size(), slot -> sample.durationNs(slot) <= medianNs ? 1 : 0)
                .atLeast(0.25 / sample.size());
    }

    int degreesOfFreedom() {
        return shareBelow.degreesOfFreedom();
    }

    /** As the logarithm of a ratio, at that many standard errors above the median, or below it if negative. */
    double at(double standardErrors) {
        double wanted = standardErrors * Math.sqrt(shareBelow.variance());
        double reach = Math.max(-MAX_REACH, Math.min(wanted, MAX_REACH));
        return Math.abs(logAt(0.5 + reach) - logAt(0.5)) * wanted / reach;
    }

    private double logAt(double share) {
        double place = Math.max(0, Math.min(share * (sortedNs.length + 1) - 1, sortedNs.length - 1));
        int below = (int) place;
        double lower = log(sortedNs[below]);
        return lower + (place - below) * (log(sortedNs[Math.min(below + 1, sortedNs.length - 1)]) - lower);
    }

    private static double log(long ns) {
        return Math.log((double) Math.max(1, ns));
    }
}

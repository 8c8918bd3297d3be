package dev.ringmark.analysis.diff;

import java.util.OptionalDouble;

/** Tells a change from noise, for each of a known number of operations. */
final class Noise {
    /** What two runs of a JVM may differ by, in a way that neither shows: each compiles and lays out its code anew. */
    static final double BETWEEN_RUNS = 0.1;

    static final int LEAST_FOR_MEDIAN = 5;
    private static final int LEAST_FOR_P99 = 500;

    /** A tail is made by rare events, of which two runs seldom have equally many. */
    private static final double BETWEEN_RUNS_AT_P99 = 0.5;

    /** That chance alone flags a figure of any operation. Each gets an equal share of it (Bonferroni). */
    private static final double FALSE_ALARM_PROBABILITY = 0.01;

    private final double probability;
    private final double betweenRuns;

    /** A median that changed by no more than the share {@code betweenRuns} is always within noise. */
    Noise(int operations, double betweenRuns) {
        probability = FALSE_ALARM_PROBABILITY / Math.max(1, operations);
        this.betweenRuns = betweenRuns;
    }

    /** The noise of a {@link Change} of the median. Of each side's error, only that towards the other side counts. */
    OptionalDouble ofMedian(OrderedSample before, OrderedSample after, boolean grew) {
        if (Math.min(before.size(), after.size()) < LEAST_FOR_MEDIAN) {
            return OptionalDouble.empty();
        }
        MedianError earlier = new MedianError(before);
        MedianError later = new MedianError(after);
        int sign = grew ? 1 : -1;
        double critical = critical(
                Math.pow(earlier.at(2 * sign), 2),
                earlier.degreesOfFreedom(),
                Math.pow(later.at(-2 * sign), 2),
                later.degreesOfFreedom());
        return combine(earlier.at(critical * sign), later.at(-critical * sign), betweenRuns, grew);
    }

    OptionalDouble ofP99(OrderedSample before, OrderedSample after, boolean grew) {
        if (Math.min(before.size(), after.size()) < LEAST_FOR_P99) {
            return OptionalDouble.empty();
        }
        return combine(TailError.of(before, probability), TailError.of(after, probability), BETWEEN_RUNS_AT_P99, grew);
    }

    boolean failsMore(OperationTally before, OperationTally after) {
        if (Math.min(before.sample().size(), after.sample().size()) < LEAST_FOR_MEDIAN) {
            return false;
        }
        double pooled = ((double) before.figures().failed()
                        + (double) after.figures().failed())
                / ((double) before.figures().count() + (double) after.figures().count());
        MeanError earlier = failures(before, pooled);
        MeanError later = failures(after, pooled);
        double critical =
                critical(earlier.variance(), earlier.degreesOfFreedom(), later.variance(), later.degreesOfFreedom());
        return after.failedShare() - before.failedShare() > critical * Math.sqrt(earlier.variance() + later.variance());
    }

    private static MeanError failures(OperationTally side, double pooledShare) {
        return MeanError.of(side.sample().size(), side.sample()::failedShare)
                .atLeast(pooledShare
                        * (1 - pooledShare)
                        / (double) side.figures().count());
    }

    /** The two errors are logarithms of ratios. They and the allowance are independent, so their squares add up. */
    private static OptionalDouble combine(double before, double after, double allowance, boolean grew) {
        double all = Math.hypot(Math.hypot(before, after), Math.log1p(allowance));
        return OptionalDouble.of(Math.abs(Math.expm1(grew ? all : -all)));
    }

    /** For the difference of two estimates with those variances, with Welch's degrees of freedom. */
    private double critical(double first, int firstDegrees, double second, int secondDegrees) {
        double degrees = first + second == 0
                ? firstDegrees + secondDegrees
                : Math.pow(first + second, 2) / (first * first / firstDegrees + second * second / secondDegrees);
        return StudentT.critical(probability, degrees);
    }
}

package dev.ringmark.analysis.stats;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The distribution of any finite numbers. HdrHistogram takes neither negative ones nor a wide range of fractions. */
final class ValueHistogram {
    /** Magnitudes beyond these powers of two go to the nearest bucket. */
    private static final int LEAST_EXPONENT = -32;

    private static final int GREATEST_EXPONENT = 64;

    private static final int ZERO = GREATEST_EXPONENT - LEAST_EXPONENT + 1;

    /** Steps in a bucket for percentiles that are within 2%, and exact for integers up to 128. */
    static final int COARSE = 64;

    /** Within 0.1%, and exact up to 2048. */
    static final int FINE = 1024;

    /** Takes the values of a histogram in rising order, each rounded towards zero to its step. */
    interface StepVisitor {
        void step(double value, long count);
    }

    /**
     * The values from {@code from}, which is nearer to zero, up to but excluding {@code to}. Zero has its own bucket.
     */
    record Bucket(double from, double to, long count) {}

    /** The buckets are those that have values, the lowest first. */
    record Shape(
            double min,
            double mean,
            double p50,
            double p90,
            double p99,
            double p999,
            double max,
            List<Bucket> buckets) {}

    private final long[] @Nullable [] buckets = new long[2 * ZERO + 1][];
    private final int stepCount;
    private long count;
    private double sum;
    private double min = Double.POSITIVE_INFINITY;
    private double max = Double.NEGATIVE_INFINITY;

    ValueHistogram(int stepCount) {
        this.stepCount = stepCount;
    }

    void add(double value) {
        int exponent = Math.max(LEAST_EXPONENT, Math.min(GREATEST_EXPONENT, Math.getExponent(value)));
        int index = ZERO + (int) Math.signum(value) * (exponent - LEAST_EXPONENT + 1);
        int step = (int) ((Math.scalb(Math.abs(value), -exponent) - 1) * stepCount);
        long[] steps = buckets[index];
        if (steps == null) {
            steps = new long[stepCount];
            buckets[index] = steps;
        }
        steps[Math.max(0, Math.min(stepCount - 1, step))]++;
        count++;
        sum += value;
        min = Math.min(min, value);
        max = Math.max(max, value);
    }

    Shape shape() {
        List<Bucket> used = new ArrayList<>();
        for (int index = 0; index < buckets.length; index++) {
            long[] steps = buckets[index];
            if (steps != null) {
                int distance = Math.abs(index - ZERO);
                double edge = edgeOf(index);
                double outermost = index < ZERO ? Math.min(2 * edge, min) : Math.max(2 * edge, max);
                used.add(new Bucket(
                        distance == 1 ? 0 : edge,
                        distance == ZERO ? outermost : 2 * edge,
                        Arrays.stream(steps).sum()));
            }
        }
        double mean = Math.max(min, Math.min(max, sum / count));
        return new Shape(min, mean, atRank(500), atRank(900), atRank(990), atRank(999), max, List.copyOf(used));
    }

    void visit(StepVisitor visitor) {
        for (int index = 0; index < buckets.length; index++) {
            long[] steps = buckets[index];
            for (int i = 0; steps != null && i < stepCount; i++) {
                int step = index < ZERO ? stepCount - 1 - i : i;
                if (steps[step] > 0) {
                    visitor.step(
                            Math.max(min, Math.min(max, edgeOf(index) * (1 + (double) step / stepCount))), steps[step]);
                }
            }
        }
    }

    private double atRank(int permille) {
        long rank = (count * permille + 999) / 1000;
        long[] seen = {0};
        double[] found = {max};
        visit((value, times) -> {
            found[0] = seen[0] < rank && rank < count ? value : found[0];
            seen[0] += times;
        });
        return found[0];
    }

    private static double edgeOf(int index) {
        return Math.scalb((double) Integer.signum(index - ZERO), Math.abs(index - ZERO) - 1 + LEAST_EXPONENT);
    }
}

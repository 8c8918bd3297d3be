package dev.ringmark.analysis;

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

    /** Each bucket is divided so finely that a percentile is within 2%, and exact for integers up to 128. */
    private static final int STEPS = 64;

    /** The values from {@code from}, which is the nearer to zero, up to but without {@code to}. Zero has its own. */
    record Bucket(double from, double to, long count) {}

    /** The buckets are those that have values, the lowest first. */
    record Shape(double min, double p50, double p99, double max, List<Bucket> buckets) {}

    private final long[] @Nullable [] buckets = new long[2 * ZERO + 1][];
    private long count;
    private double min = Double.POSITIVE_INFINITY;
    private double max = Double.NEGATIVE_INFINITY;

    void add(double value) {
        int exponent = Math.max(LEAST_EXPONENT, Math.min(GREATEST_EXPONENT, Math.getExponent(value)));
        int index = ZERO + (int) Math.signum(value) * (exponent - LEAST_EXPONENT + 1);
        int step = (int) ((Math.scalb(Math.abs(value), -exponent) - 1) * STEPS);
        long[] steps = buckets[index];
        if (steps == null) {
            steps = new long[STEPS];
            buckets[index] = steps;
        }
        steps[Math.max(0, Math.min(STEPS - 1, step))]++;
        count++;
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
        return new Shape(min, percentile(50), percentile(99), max, List.copyOf(used));
    }

    private double percentile(int percent) {
        long left = (count * percent + 99) / 100;
        for (int index = 0; index < buckets.length; index++) {
            long[] steps = buckets[index];
            for (int i = 0; steps != null && i < STEPS; i++) {
                int step = index < ZERO ? STEPS - 1 - i : i;
                left -= steps[step];
                if (left <= 0) {
                    return Math.max(min, Math.min(max, edgeOf(index) * (1 + (double) step / STEPS)));
                }
            }
        }
        return max;
    }

    private static double edgeOf(int index) {
        return Math.scalb((double) Integer.signum(index - ZERO), Math.abs(index - ZERO) - 1 + LEAST_EXPONENT);
    }
}

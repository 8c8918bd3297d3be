package dev.ringmark.analysis.diff;

import java.util.function.IntToDoubleFunction;

/**
 * The error of the mean of an autocorrelated series. Neighbouring spans are slow or fail together, so their number
 * overstates what they tell. The series' slowest swings show the real error: this is the equal-weighted cosine estimator.
 */
record MeanError(double variance, int degreesOfFreedom) {
    /** More would find smaller changes, and take slower phases of a service for one. */
    static final int MAX_COSINES = 18;

    /** Summing the series into blocks first saves time, and barely changes such slow swings. */
    private static final int MAX_BLOCKS = 128;

    /** The series must have two values or more. */
    static MeanError of(int size, IntToDoubleFunction series) {
        double mean = 0;
        for (int i = 0; i < size; i++) {
            mean += series.applyAsDouble(i) / size;
        }
        double[] blocks = new double[Math.min(size, MAX_BLOCKS)];
        for (int i = 0; i < size; i++) {
            blocks[i * blocks.length / size] += series.applyAsDouble(i) - mean;
        }
        int cosines = Math.min(size - 1, MAX_COSINES);
        double squares = 0;
        for (int frequency = 1; frequency <= cosines; frequency++) {
            double swing = 0;
            for (int i = 0; i < blocks.length; i++) {
                swing += blocks[i] * Math.cos(Math.PI * frequency * (i + 0.5) / blocks.length);
            }
            squares += 2 * swing * swing;
        }
        return new MeanError(squares / cosines / size / size, cosines);
    }

    /** So few swings can be small by chance, which this guards against with the variance of independent values. */
    MeanError atLeast(double independentVariance) {
        return new MeanError(Math.max(variance, independentVariance), degreesOfFreedom);
    }
}

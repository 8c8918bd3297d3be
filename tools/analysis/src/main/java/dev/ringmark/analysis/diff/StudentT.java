package dev.ringmark.analysis.diff;

/** Student's t distribution, for an even number of degrees of freedom, for which it is a short finite sum. */
final class StudentT {
    private static final int BISECTIONS = 50;

    private StudentT() {}

    /** The value that |t| exceeds with that probability. The degrees are rounded down to an even number from 2. */
    static double critical(double probability, double degreesOfFreedom) {
        int halfDegrees = Math.max(1, (int) (degreesOfFreedom / 2));
        double low = 0;
        double high = Math.PI / 2;
        for (int i = 0; i < BISECTIONS; i++) {
            double angle = (low + high) / 2;
            if (1 - within(angle, halfDegrees) > probability) {
                low = angle;
            } else {
                high = angle;
            }
        }
        return Math.tan(high) * Math.sqrt(2.0 * halfDegrees);
    }

    /** The probability that |t| is at most the tangent of the angle times the root of the degrees. */
    private static double within(double angle, int halfDegrees) {
        double squaredCosine = Math.cos(angle) * Math.cos(angle);
        double term = 1;
        double sum = 1;
        for (int i = 1; i < halfDegrees; i++) {
            term *= squaredCosine * (2 * i - 1) / (2 * i);
            sum += term;
        }
        return Math.sin(angle) * sum;
    }
}

package dev.ringmark.analysis.diff;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ringmark.analysis.diff.OperationChange.Figures;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Simulated services of 300 operations, whose latencies are autocorrelated. */
class NoiseTest {
    private static final int OPERATIONS = 300;
    private static final int PAIRS_OF_RUNS = 3;

    private final Noise noise = new Noise(OPERATIONS, Noise.BETWEEN_RUNS);
    private final SplittableRandom random = new SplittableRandom(19);

    /** Each gives the logarithm of a duration for a standard normal value, which follows an AR(1) process. */
    enum Service {
        INDEPENDENT(1000, 0, z -> 0.5 * z),
        CORRELATED(1000, 0.8, z -> 0.2 * z),
        SLOW_PHASES(1000, 0.95, z -> 0.08 * z),
        WIDE_SLOW_PHASES(600, 0.95, z -> 0.6 * z),
        CACHE_HALF_HIT(500, 0.8, z -> 0.1 * z + (z > 0 ? 3 : 0)),
        BURSTS(1000, 0.9, z -> 0.15 * z + (z > 2.3 ? 4 : 0)),
        RARE(30, 0.5, z -> 0.5 * z),
        VERY_RARE(6, 0.3, z -> 0.5 * z);

        final int spans;
        final double correlation;

        @SuppressWarnings("ImmutableEnumChecker") // The lambdas hold nothing.
        final DoubleUnaryOperator shape;

        Service(int spans, double correlation, DoubleUnaryOperator shape) {
            this.spans = spans;
            this.correlation = correlation;
            this.shape = shape;
        }
    }

    @ParameterizedTest
    @EnumSource
    void twoRunsOfOneServiceAreWithinNoise(Service service) {
        int flagged = 0;
        for (int i = 0; i < PAIRS_OF_RUNS * OPERATIONS; i++) {
            OrderedSample before = run(service, 1);
            OrderedSample after = run(service, 1);
            Change median = change(before, after, 0.5);
            flagged += median.grew()
                            || median.shrank()
                            || change(before, after, 0.99).grew()
                    ? 1
                    : 0;
        }
        assertThat(flagged).isZero();
    }

    @ParameterizedTest
    @CsvSource({"INDEPENDENT, 1.3", "CORRELATED, 1.3", "SLOW_PHASES, 1.3", "BURSTS, 1.3", "RARE, 10", "CORRELATED, 0.7"
    })
    void aRealShiftIsFound(Service service, double factor) {
        long found = IntStream.range(0, OPERATIONS)
                .mapToObj(i -> change(run(service, 1), run(service, factor), 0.5))
                .filter(change -> factor > 1 ? change.grew() : change.shrank())
                .count();
        assertThat(found).isGreaterThanOrEqualTo(OPERATIONS * 95 / 100);
    }

    @Test
    void aSteadyTailIsAChangeAndOneBurstOfTheSameSizeIsNot() {
        OrderedSample before = slowIf(i -> false);

        assertThat(change(before, slowIf(i -> random.nextInt(10) == 0), 0.99).grew())
                .isTrue();
        assertThat(change(before, slowIf(i -> i >= 500 && i < 700), 0.99).grew())
                .isFalse();
    }

    @Test
    void aWarmUpOnBothSidesHidesNoShift() {
        OrderedSample[] runs = {sample(), sample()};
        for (int side = 0; side < 2; side++) {
            for (int i = 0; i < 2000; i++) {
                double warmUp = 1 + 20 * Math.exp(-i / 60.0);
                runs[side].add(
                        (long) (1e6 * warmUp * (1 + 0.3 * side) * Math.exp(0.15 * random.nextGaussian())), false);
            }
        }
        assertThat(change(runs[0], runs[1], 0.5).grew()).isTrue();
    }

    @Test
    void aSampleStaysBoundedAndKeepsItsOrderAndAllPhasesOfAPattern() {
        OrderedSample sample = sample();
        for (int i = 0; i < 1_000_000; i++) {
            sample.add(i, i % 4 == 0);
        }

        assertThat(sample.size()).isBetween(4096, 8192);
        long[] inOrder =
                IntStream.range(0, sample.size()).mapToLong(sample::durationNs).toArray();
        assertThat(inOrder).isSorted();
        assertThat(IntStream.range(0, sample.size())
                        .mapToLong(i -> inOrder[i] % 2)
                        .average()
                        .orElseThrow())
                .isCloseTo(0.5, within(0.03));
        assertThat(sample.failedShare(17)).isEqualTo(0.25);
    }

    @Test
    void thousandsOfSamplesShareABudget() {
        OrderedSample.Budget budget = new OrderedSample.Budget();
        int slots = 0;
        for (int operation = 0; operation < 1000; operation++) {
            OrderedSample sample = new OrderedSample(budget);
            IntStream.range(0, 4096).forEach(i -> sample.add(i, false));
            assertThat(sample.size()).isGreaterThanOrEqualTo(64);
            slots += sample.size();
        }
        assertThat(slots).isLessThan(1_200_000);
    }

    @Test
    void steadyFailuresAreAChangeAndOneBurstIsNot() {
        OperationTally before = failing(i -> i % 200 == 0);

        assertThat(noise.failsMore(before, failing(i -> i % 20 == 0))).isTrue();
        assertThat(noise.failsMore(before, failing(i -> i % 150 == 0))).isFalse();
        assertThat(noise.failsMore(before, failing(i -> i < 100))).isFalse();
        assertThat(noise.failsMore(failing(i -> false), failing(i -> false))).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"0.05, 2, 4.303", "0.05, 10, 2.228", "0.001, 18, 3.922", "0.01, 9.9, 3.355"})
    void criticalValuesAreThoseOfTheTables(double probability, double degrees, double expected) {
        assertThat(StudentT.critical(probability, degrees)).isCloseTo(expected, within(0.001));
    }

    /** Each run also has a level of its own, as each JVM does. */
    private OrderedSample run(Service service, double factor) {
        OrderedSample sample = sample();
        double level = 1e6 * factor * Math.exp(0.015 * random.nextGaussian());
        double innovation = Math.sqrt(1 - service.correlation * service.correlation);
        double z = random.nextGaussian();
        for (int i = 0; i < service.spans; i++) {
            z = service.correlation * z + innovation * random.nextGaussian();
            sample.add((long) (level * Math.exp(service.shape.applyAsDouble(z))), false);
        }
        return sample;
    }

    private OrderedSample slowIf(IntPredicate isSlow) {
        OrderedSample sample = sample();
        for (int i = 0; i < 2000; i++) {
            sample.add((long) ((isSlow.test(i) ? 1e7 : 1e6) * Math.exp(0.1 * random.nextGaussian())), false);
        }
        return sample;
    }

    private Change change(OrderedSample before, OrderedSample after, double rank) {
        double share = percentile(after, rank) / percentile(before, rank) - 1;
        return new Change(
                share,
                rank == 0.5 ? noise.ofMedian(before, after, share >= 0) : noise.ofP99(before, after, share >= 0));
    }

    private static double percentile(OrderedSample sample, double rank) {
        return (double) sample.sortedNs()[(int) Math.ceil(rank * sample.size()) - 1];
    }

    private static OperationTally failing(IntPredicate fails) {
        OrderedSample sample = sample();
        IntStream.range(0, 2000).forEach(i -> sample.add(1, fails.test(i)));
        return new OperationTally(
                new Figures(2000, IntStream.range(0, 2000).filter(fails).count(), 1, 2000, 1, 1, 0), sample);
    }

    private static OrderedSample sample() {
        return new OrderedSample(new OrderedSample.Budget());
    }
}

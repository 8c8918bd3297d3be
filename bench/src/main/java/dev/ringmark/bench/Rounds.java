package dev.ringmark.bench;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs JMH benchmarks in turn, a fresh JVM each, several times over, so that a noisy minute hits all of them alike. */
final class Rounds {
    static final int ROUNDS = Integer.getInteger("bench.rounds", 7);

    /** As in a service that has run for a while. Otherwise whatever allocates pays for the heap's first page faults. */
    private static final String[] WARM_HEAP = {"-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch"};

    /** For JMH's own use of Unsafe. Ringmark needs no flag. */
    private static final String[] QUIET_JMH = {"--sun-misc-unsafe-memory-access=allow"};

    private final Map<String, double[]> nanos = new HashMap<>();

    private Rounds() {}

    static Rounds run(Class<?> type, String... methods) throws RunnerException {
        Rounds rounds = new Rounds();
        for (int round = 0; round < ROUNDS; round++) {
            for (String method : methods) {
                rounds.nanos.computeIfAbsent(method, unused -> new double[ROUNDS])[round] = medianOfFork(type, method);
            }
        }
        return rounds;
    }

    String nanos(String method) {
        return spread(of(method));
    }

    /** Taken within each round. */
    String ratio(String numerator, String denominator) {
        return spread(IntStream.range(0, ROUNDS)
                .mapToDouble(round -> of(numerator)[round] / of(denominator)[round])
                .toArray());
    }

    /** Taken within each round. */
    String difference(String minuend, String subtrahend) {
        return spread(IntStream.range(0, ROUNDS)
                .mapToDouble(round -> of(minuend)[round] - of(subtrahend)[round])
                .toArray());
    }

    private double[] of(String method) {
        double[] values = nanos.get(method);
        if (values == null) {
            throw new IllegalArgumentException(method + " was not run");
        }
        return values;
    }

    static String spread(double[] values) {
        double[] sorted = Arrays.stream(values).sorted().toArray();
        return String.format(
                Locale.ROOT, "%.2f (%.2f to %.2f)", sorted[sorted.length / 2], sorted[0], sorted[sorted.length - 1]);
    }

    private static double medianOfFork(Class<?> type, String method) throws RunnerException {
        Options options = new OptionsBuilder()
                .include(Pattern.quote(type.getName() + "." + method) + "$")
                .forks(1)
                .jvmArgsPrepend(WARM_HEAP)
                .jvmArgsAppend(Runtime.version().feature() >= 23 ? QUIET_JMH : new String[0])
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .build();
        return new Runner(options)
                .runSingle()
                .getPrimaryResult()
                .getStatistics()
                .getPercentile(50);
    }
}

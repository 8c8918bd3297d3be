package dev.ringmark.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.DoublePredicate;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;

/** Writes the comparison's page and chart, with a column for each JDK that has figures. */
final class Report {
    private static final String UNMEASURED = "not measured";

    private final SortedMap<Integer, Figures> jdks = new TreeMap<>();
    private final StringBuilder page = new StringBuilder();

    private Report() {}

    static void write(Path docs) throws IOException {
        Report report = new Report();
        try (Stream<Path> directories = Files.list(Figures.directory())) {
            for (Path jdk : directories.toList()) {
                report.jdks.put(Integer.valueOf(jdk.getFileName().toString()), Figures.load(jdk));
            }
        }
        report.page.append("""
                # Comparison

                `bench/run compare` writes this page. [Performance](performance.md#the-comparison) has the machine, the method, each
                peer's settings and the reasons for what is missed. A figure is the median of the rounds, with their range.

                ![Nanoseconds a call for Ringmark and its peers](comparison.svg)
                """);
        report.targets();
        report.costs();
        report.consumer();
        Files.writeString(docs.resolve("comparison.md"), report.page);
        Files.writeString(docs.resolve("comparison.svg"), Chart.of(report.jdks));
    }

    private void targets() {
        table("Targets", "");
        target("Counter clock / `nanoTime`, at most 0.7", "COUNTER / NANO_TIME", ratio -> ratio <= 0.7);
        target("JFR / counter clock, at least 3", "JFR / COUNTER", ratio -> ratio >= 3);
        target("LTTng-UST / counter clock, at least 6", "LTTNG / COUNTER", ratio -> ratio >= 6);
        target("Pure Java / `nanoTime`, at most 1.25", "JAVA / NANO_TIME", ratio -> ratio <= 1.25);
        target("With 32 characters, JFR / counter clock, at least 2", "TEXT_JFR / TEXT_COUNTER", ratio -> ratio >= 2);
        row("The same, JFR / pure Java", spreadOf("TEXT_JFR / TEXT_JAVA"));
        row("p99.99 in ns, counter clock, below JFR's", figures -> {
            double[] ours = figures.of("p99.99 COUNTER");
            double[] theirs = figures.of("p99.99 JFR");
            return ours.length == 0 || theirs.length == 0
                    ? UNMEASURED
                    : number(Figures.median(ours)) + " against " + number(Figures.median(theirs))
                            + verdict(Figures.median(ours) < Figures.median(theirs));
        });
        target("Each of two writers / one, overwriting, at most 1.15", "two / one OVERWRITING", ratio -> ratio <= 1.15);
        row("The same, pure Java", spreadOf("two / one OVERWRITING_JAVA"));
        row("The same for `nanoTime` alone", spreadOf("two / one NANO_TIME"));
        row("The same for arithmetic that shares nothing", spreadOf("two / one ARITHMETIC"));
        for (String size : ConsumerFigures.BUFFER_SIZES) {
            worst("20 million a second with `--buffer-size " + size + "`: none lost", "lost " + size, 0);
            target("The consumer's CPU an event, under 12 ns", "consumer ns " + size, ns -> ns < 12);
        }
        row("The shop's throughput, recorded / not: 1 within the 95% interval", Report::interval);
        worst("Counter clock from `nanoTime` in ns, at most 2,000", "drift worst ns", 2000);
    }

    private void costs() {
        table("A call", "ns; the fastest burst; / `nanoTime`");
        for (Contender each : WriterFigures.COST) {
            row(
                    each.label(),
                    figures -> figures.of("ns " + each).length == 0
                            ? UNMEASURED
                            : spread(figures.of("ns " + each)) + "; "
                                    + number(Arrays.stream(figures.of("best ns " + each))
                                            .min()
                                            .orElseThrow()) + "; "
                                    + number(Figures.median(figures.of(each + " / NANO_TIME"))));
        }
        table("Single calls", "ns with the timer's own: p50; p99; p99.9; p99.99; maximum");
        for (Contender each : WriterFigures.TAIL) {
            row(
                    each.label(),
                    figures -> figures.of("p50.0 " + each).length == 0
                            ? UNMEASURED
                            : String.join(
                                    "; ",
                                    WriterFigures.PERCENTILES.stream()
                                            .map(percentile ->
                                                    whole(Figures.median(figures.of("p" + percentile + " " + each))))
                                            .toList()));
        }
    }

    private void consumer() {
        table("The consumer, the service and the clock", "");
        row("The disk's plain write rate, MB/s", spreadOf("disk MB/s"));
        for (String size : ConsumerFigures.BUFFER_SIZES) {
            row("`--buffer-size " + size + "`: seconds for 200 million events", spreadOf("seconds " + size));
            row("Written, MB/s", spreadOf("MB/s " + size));
            row("Bytes an event", spreadOf("bytes " + size));
        }
        row("The shop's requests a second, unrecorded", spreadOf("requests/s off"));
        row("Effects stamped before their cause, in ten million hand-offs", spreadOf("reversals"));
        row("Seconds for which the counter clock was compared", spreadOf("drift seconds"));
        row("Readings in that time", spreadOf("drift readings"));
        row("Readings that went back", spreadOf("drift backwards"));
    }

    /** Student's, over the rounds. */
    private static String interval(Figures figures) {
        SummaryStatistics ratios = new SummaryStatistics();
        Arrays.stream(figures.of("requests on / off")).forEach(ratios::addValue);
        if (ratios.getN() < 2) {
            return UNMEASURED;
        }
        double margin = new TDistribution((double) (ratios.getN() - 1)).inverseCumulativeProbability(0.975)
                * ratios.getStandardDeviation()
                / Math.sqrt((double) ratios.getN());
        return String.format(Locale.ROOT, "%.3f ± %.3f", ratios.getMean(), margin)
                + verdict(ratios.getMean() + margin >= 1);
    }

    private void target(String label, String key, DoublePredicate met) {
        row(
                label,
                figures -> spread(figures.of(key))
                        + (figures.of(key).length == 0 ? "" : verdict(met.test(Figures.median(figures.of(key))))));
    }

    /** For a limit that every round has to keep. */
    private void worst(String label, String key, double limit) {
        row(
                label,
                figures -> figures.of(key).length == 0
                        ? UNMEASURED
                        : String.join(
                                        "; ",
                                        Arrays.stream(figures.of(key))
                                                .mapToObj(Report::whole)
                                                .toList())
                                + verdict(Arrays.stream(figures.of(key)).allMatch(value -> value <= limit)));
    }

    private void table(String title, String corner) {
        page.append("\n## " + title + "\n\n| " + corner + " |");
        jdks.keySet().forEach(jdk -> page.append(" JDK " + jdk + " |"));
        page.append("\n|---|" + "---|".repeat(jdks.size()) + "\n");
    }

    private void row(String label, Function<Figures, String> cell) {
        page.append("| " + label + " |");
        jdks.values().forEach(figures -> page.append(" " + cell.apply(figures) + " |"));
        page.append('\n');
    }

    private static Function<Figures, String> spreadOf(String key) {
        return figures -> spread(figures.of(key));
    }

    private static String spread(double[] values) {
        List<String> sorted =
                Arrays.stream(values).sorted().mapToObj(Report::number).toList();
        return sorted.isEmpty()
                ? UNMEASURED
                : number(Figures.median(values))
                        + (sorted.size() == 1 ? "" : " (" + sorted.get(0) + "–" + sorted.get(sorted.size() - 1) + ")");
    }

    private static String verdict(boolean met) {
        return met ? ": met" : ": **missed**";
    }

    /** Three digits, or all that are before the point. */
    static String number(double value) {
        return value == 0 || value >= 100
                ? whole(value)
                : String.format(Locale.ROOT, value >= 10 ? "%.1f" : "%.2f", value);
    }

    private static String whole(double value) {
        return String.format(Locale.ROOT, "%,.0f", value);
    }
}

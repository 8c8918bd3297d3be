package dev.ringmark.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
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
                peer's settings and what the figures mean. A figure is the median of the rounds, with their range.

                ![Nanoseconds a call for Ringmark and its peers](comparison.svg)
                """);
        report.shapes();
        report.costs();
        report.ratios();
        report.consumer();
        Files.writeString(docs.resolve("comparison.md"), report.page);
        Files.writeString(docs.resolve("comparison.svg"), Chart.of(report.jdks));
    }

    private void shapes() {
        table("Beside JFR, on default settings", "ns in Ringmark; ns in JFR; JFR / Ringmark");
        for (WriterFigures.Shape shape : WriterFigures.SHAPES) {
            besideJfr(shape.label(), "shape ", shape.plain(), shape.jfr());
            besideJfr("The same with a request id", "shape ", shape.withId(), shape.jfr());
        }
        besideJfr("A `long` and an `int`, spaced out over 16 threads", "spaced ", Contender.DEFAULT, Contender.JFR);
        besideJfr("The same while other threads saturate the cores", "saturated ", Contender.DEFAULT, Contender.JFR);
    }

    private void besideJfr(String label, String prefix, Contender ours, Contender jfr) {
        row(label, figures -> {
            double[] ratios = figures.of(prefix + jfr + " / " + ours);
            return ratios.length == 0
                    ? UNMEASURED
                    : number(Figures.median(figures.of(prefix + "ns " + ours))) + "; "
                            + number(Figures.median(figures.of(prefix + "ns " + jfr))) + "; " + spread(ratios);
        });
    }

    private void ratios() {
        table("Other ratios", "");
        row("JFR / `--clock counter`", spreadOf("JFR / COUNTER"));
        row("JFR / pure Java", spreadOf("JFR / JAVA"));
        row("LTTng-UST / defaults", spreadOf("LTTNG / DEFAULT"));
        row("With 32 characters, JFR / defaults", spreadOf("TEXT_JFR / TEXT"));
        row("The same, JFR / pure Java", spreadOf("TEXT_JFR / TEXT_JAVA"));
        row("Each of two writers / one, overwriting", spreadOf("two / one OVERWRITING"));
        row("The same, pure Java", spreadOf("two / one OVERWRITING_JAVA"));
        row("The same for `nanoTime` alone", spreadOf("two / one NANO_TIME"));
        row("The same for arithmetic that shares nothing", spreadOf("two / one ARITHMETIC"));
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
            everyRound("Events lost, in each round", "lost " + size);
            row("The consumer's CPU an event, ns", spreadOf("consumer ns " + size));
            row("Written, MB/s", spreadOf("MB/s " + size));
            row("Bytes an event", spreadOf("bytes " + size));
        }
        row("The shop's requests a second, unrecorded", spreadOf("requests/s off"));
        row("The shop's throughput, recorded / not, with its 95% interval", Report::interval);
        row("Effects stamped before their cause, in ten million hand-offs", spreadOf("reversals DEFAULT"));
        row("The same with `--clock counter`", spreadOf("reversals COUNTER"));
        row("Seconds for which the counter clock was compared", spreadOf("drift seconds"));
        row("Readings in that time", spreadOf("drift readings"));
        everyRound("Their greatest distance from `nanoTime`, ns", "drift worst ns");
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
        return String.format(Locale.ROOT, "%.3f ± %.3f", ratios.getMean(), margin);
    }

    /** For what no round may hide behind a median. */
    private void everyRound(String label, String key) {
        row(
                label,
                figures -> figures.of(key).length == 0
                        ? UNMEASURED
                        : String.join(
                                "; ",
                                Arrays.stream(figures.of(key))
                                        .mapToObj(Report::whole)
                                        .toList()));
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

package dev.ringmark.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import org.openjdk.jmh.runner.RunnerException;

/** Runs the named benchmarks, or all, and prints their figures. */
public final class Main {
    private static final int RUNS = Integer.getInteger("bench.runs", 3);
    private static final List<String> COMPARISON = List.of(
            "shapes", "spaced", "cost", "latency", "scaling", "throughput", "service", "order", "drift", "report");

    private interface Step {
        void run() throws IOException, InterruptedException, RunnerException;
    }

    private interface Measurement {
        Map<String, Double> take() throws IOException, InterruptedException;
    }

    private Main() {}

    public static void main(String[] args) throws IOException, InterruptedException, RunnerException {
        Map<String, Step> all = benchmarks();
        List<String> wanted = new ArrayList<>();
        for (String name : args.length == 0 ? all.keySet() : List.of(args)) {
            wanted.addAll(name.equals("compare") ? COMPARISON : List.of(name));
        }
        if (!all.keySet().containsAll(wanted)) {
            System.err.println("the benchmarks are compare and " + all.keySet() + ", not " + wanted);
            System.exit(2);
        }
        print("JDK %s, %d cores", Runtime.version(), Runtime.getRuntime().availableProcessors());
        for (String name : wanted) {
            Objects.requireNonNull(all.get(name)).run();
        }
    }

    private static Map<String, Step> benchmarks() {
        Map<String, Step> all = new LinkedHashMap<>();
        all.put("shapes", () -> WriterFigures.shapes().save("shapes"));
        all.put("spaced", () -> WriterFigures.spaced().save("spaced"));
        all.put("cost", () -> WriterFigures.cost().save("cost"));
        all.put("latency", () -> WriterFigures.tail().save("latency"));
        all.put("scaling", () -> WriterFigures.scaling().save("scaling"));
        all.put("throughput", () -> ConsumerFigures.measure().save("throughput"));
        all.put("service", () -> ServiceFigures.measure().save("service"));
        all.put("order", () -> ClockFigures.order().save("order"));
        all.put("drift", () -> ClockFigures.drift().save("drift"));
        all.put(
                "report",
                () -> Report.write(Path.of(System.getProperty("bench.launcher")).resolveSibling("docs")));
        all.put("methods", () -> WriterFigures.methods().print());
        all.put("logs", () -> WriterFigures.logs().print());
        all.put("off", Main::off);
        all.put("probes", Main::probes);
        all.put("filter", Main::filter);
        all.put("definitions", Main::definitions);
        all.put("allocation", Main::allocation);
        all.put("sustained", () -> {
            sustained(1, 10_000_000, PacedWriters.Pacing.SLEEPING);
            sustained(256, 2_000_000, PacedWriters.Pacing.SLEEPING);
            sustained(256, 2_000_000, PacedWriters.Pacing.SPINNING);
        });
        all.put("storage", () -> {
            storage(10_000_000);
            storage(10_000_000, "--compress");
            storage(10_000, "--compress");
            storage(2_000_000, "--rotate-size=1m");
        });
        all.put("switching", () -> repeat("Switching on and off under load", RUNS, Operations::switching));
        all.put(
                "tail",
                () -> repeat("From a call to its line in tail", RUNS, () -> {
                    TailLatency latency = TailLatency.measure();
                    return new TreeMap<>(Map.of("median, ms", latency.median(), "max, ms", latency.max()));
                }));
        all.put("idle", () -> repeat("Idle, with " + Operations.IDLE_SERVICES + " services", 1, Operations::idle));
        all.put(
                "many",
                () -> repeat(
                        Operations.BUSY_SERVICES + " services at " + Operations.BUSY_RATE + " events a second",
                        RUNS,
                        Operations::manyServices));
        all.put("relay", () -> {
            for (RelayFigures.Way way : RelayFigures.Way.values()) {
                repeat(way.rate + " events a second, " + label(way), RUNS, () -> RelayFigures.oneSender(way));
            }
        });
        all.put("sched", () -> {
            for (SchedulerFigures.Consumer consumer : SchedulerFigures.Consumer.values()) {
                repeat(
                        SchedulerFigures.THREADS + " threads that try " + SchedulerFigures.RATE
                                + " switches a second, consumer " + label(consumer),
                        RUNS,
                        () -> SchedulerFigures.measure(consumer));
            }
        });
        all.put("fleet", () -> repeat("Many senders on one relay", RUNS, RelayFigures::manySenders));
        all.put("disk", () -> {
            repeat("Rings in shared memory", 1, () -> Operations.recordingWithRings(false));
            repeat("Rings on disk", 1, () -> Operations.recordingWithRings(true));
        });
        return all;
    }

    private static void repeat(String title, int runs, Measurement measurement)
            throws IOException, InterruptedException {
        List<Map<String, Double>> all = new ArrayList<>();
        for (int run = 0; run < runs; run++) {
            all.add(measurement.take());
        }
        print("%n%s: median (range) of %d run(s)", title, runs);
        for (String label : all.get(0).keySet()) {
            row(label, spread(all, figures -> figures.getOrDefault(label, Double.NaN)));
        }
    }

    private static void filter() throws RunnerException {
        Rounds rounds = Rounds.run(FilterCost.class, "off", "byNumber", "byText", "tracepointByNumber");
        print("%nFilter: ns that a rejected event adds, median (range) of the rounds");
        row("by its number", rounds.difference("byNumber", "off"));
        row("by its number, tracepoint", rounds.difference("tracepointByNumber", "off"));
        row("by its text, after the number", rounds.difference("byText", "off"));
    }

    private static void off() throws RunnerException {
        Rounds rounds = Rounds.run(OffCost.class, "bare", "withMarker", "withTracepoint", "withSpan");
        print("%nOff: ns an iteration, median (range) of the rounds");
        row("bare loop", rounds.nanos("bare"));
        row("with a marker / bare", rounds.ratio("withMarker", "bare"));
        row("with a tracepoint / bare", rounds.ratio("withTracepoint", "bare"));
        row("with a span / bare", rounds.ratio("withSpan", "bare"));
    }

    private static void probes() throws RunnerException {
        Rounds rounds = Rounds.run(ProbeCost.class, "none", "typed", "generic");
        print("%nProbes: ns that an empty one adds, median (range) of the rounds");
        row("typed", rounds.difference("typed", "none"));
        row("generic", rounds.difference("generic", "none"));
    }

    private static void definitions() throws IOException, InterruptedException {
        print("%nDefinitions: ms in a new JVM, median (range) of the rounds");
        for (Definitions.Kind kind : Definitions.Kind.values()) {
            List<Definitions.Times> runs = new ArrayList<>();
            for (int round = 0; round < Rounds.ROUNDS; round++) {
                runs.add(Definitions.measure(kind));
            }
            row(label(kind) + ", the first", spread(runs, Definitions.Times::first));
            row(label(kind) + ", " + Definitions.COUNT + " more", spread(runs, Definitions.Times::all));
            row(label(kind) + ", enabling all", spread(runs, Definitions.Times::enabling));
            row(label(kind) + ", a first use", spread(runs, Definitions.Times::firstUse));
            row(label(kind) + ", the slowest of " + Definitions.USED, spread(runs, Definitions.Times::slowestFirstUse));
            row(label(kind) + ", the most CPU time", spread(runs, Definitions.Times::mostCpu));
        }
    }

    private static <T> String spread(List<T> runs, ToDoubleFunction<T> figure) {
        return Rounds.spread(runs.stream().mapToDouble(figure).toArray());
    }

    private static void allocation() throws IOException, InterruptedException {
        print("%nAllocation: bytes a call, off and on");
        for (Allocation.Shape shape : Allocation.Shape.values()) {
            double off = Allocation.bytesPerCallOff(shape);
            row(label(shape), String.format(Locale.ROOT, "%.3f  %.3f", off, Allocation.bytesPerCallOn(shape)));
        }
    }

    private static void sustained(int threads, int eventsPerSecond, PacedWriters.Pacing pacing)
            throws IOException, InterruptedException {
        print(
                "%nSustained: %,d events a second for %d s from %d %s thread(s)",
                eventsPerSecond, SustainedRun.SECONDS, threads, label(pacing));
        for (int i = 0; i < RUNS; i++) {
            for (SustainedRun.Recorder recorder : SustainedRun.Recorder.values()) {
                SustainedRun run = SustainedRun.measure(recorder, threads, eventsPerSecond, pacing);
                row(
                        label(recorder),
                        String.format(
                                Locale.ROOT,
                                "%,d of %,d missing, %.2f s, %.2f bytes an event",
                                run.emitted() - run.decoded(),
                                run.emitted(),
                                run.seconds(),
                                (double) run.bytes() / (double) run.decoded()));
            }
        }
    }

    private static void storage(int eventsPerSecond, String... options) throws IOException, InterruptedException {
        repeat(eventsPerSecond + " events a second to disk " + String.join(" ", options), RUNS, () -> {
            SustainedRun run = SustainedRun.measure(
                    SustainedRun.Recorder.RINGMARK_RECORD, 1, eventsPerSecond, PacedWriters.Pacing.SLEEPING, options);
            return new TreeMap<>(Map.of(
                    "lost",
                    (double) (run.emitted() - run.decoded()),
                    "bytes an event",
                    (double) run.bytes() / (double) run.decoded(),
                    "event streams a chunk",
                    run.filesPerChunk(),
                    "record's CPU, ns an event",
                    (double) run.consumerCpuNs() / (double) run.decoded(),
                    "stats, s",
                    run.decodingSeconds()));
        });
    }

    private static String label(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    private static void row(String label, String figures) {
        print("  %-32s%s", label, figures);
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be this module's only use of its library.
    private static void print(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }
}

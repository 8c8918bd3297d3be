package dev.ringmark.bench;

import static dev.ringmark.bench.Contender.COUNTER;
import static dev.ringmark.bench.Contender.JAVA;
import static dev.ringmark.bench.Contender.JFR;
import static dev.ringmark.bench.Contender.LTTNG;
import static dev.ringmark.bench.Contender.NANO_TIME;
import static dev.ringmark.bench.Contender.TEXT_JAVA;
import static dev.ringmark.bench.Contender.TEXT_JFR;

import java.io.IOException;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a call costs the thread that makes it. Each round has new processes, and a ratio is of turns that were close in time. */
final class WriterFigures {
    static final int ROUNDS = Integer.getInteger("bench.rounds", 5);
    static final List<Contender> COST = List.copyOf(EnumSet.range(NANO_TIME, TEXT_JFR));
    static final List<Contender> TAIL =
            List.of(NANO_TIME, Contender.DEFAULT, COUNTER, JAVA, JFR, Contender.LOG4J, Contender.OPENTELEMETRY);
    static final List<Contender> SCALING =
            List.of(Contender.OVERWRITING, Contender.OVERWRITING_JAVA, NANO_TIME, Contender.ARITHMETIC);
    static final List<Double> PERCENTILES = List.of(50.0, 99.0, 99.9, 99.99, 100.0);
    static final int SINGLE_CALLS = 5_000_000;

    static final List<Shape> SHAPES = List.of(
            new Shape("A `long` and an `int`", Contender.DEFAULT, Contender.WITH_ID, JFR),
            new Shape("Six `long`s", Contender.SIX, Contender.SIX_WITH_ID, Contender.SIX_JFR),
            new Shape("A span with two strings", Contender.SPAN, Contender.SPAN_WITH_ID, Contender.SPAN_JFR),
            new Shape(
                    "A record of seven components", Contender.RECORD, Contender.RECORD_WITH_ID, Contender.RECORD_JFR));
    static final List<String> SPACINGS = List.of("spaced", "saturated");

    private static final List<List<Contender>> RATIOS = List.of(
            List.of(JFR, Contender.FLOOR),
            List.of(JFR, COUNTER),
            List.of(JFR, JAVA),
            List.of(LTTNG, Contender.DEFAULT),
            List.of(TEXT_JFR, Contender.TEXT),
            List.of(TEXT_JFR, TEXT_JAVA));
    private static final int SPACED_CALLS = 500 * SpacedCalls.THREADS * SpacedCalls.EVENTS_A_WAKING;
    private static final int WARM_TURNS = 15;

    /** A {@code record} process keeps the other core busy until its own code is compiled. */
    private static final int WARM_TURNS_WITH_COMMAND = 50;

    private static final int TURNS = 25;

    /** One kind of event on default settings, the same with a request id, and its JFR twin, which has no id. */
    record Shape(String label, Contender plain, Contender withId, Contender jfr) {}

    private WriterFigures() {}

    static Figures shapes() throws IOException, InterruptedException {
        Figures figures = new Figures();
        for (Shape shape : SHAPES) {
            List<Contender> contenders = List.of(NANO_TIME, shape.plain(), shape.withId(), shape.jfr());
            List<List<Contender>> ratios =
                    List.of(List.of(shape.jfr(), shape.plain()), List.of(shape.jfr(), shape.withId()));
            if (chosen(contenders).size() > 1) {
                figures.addAll("shape ", cost(contenders, ratios, WARM_TURNS));
            }
        }
        return figures;
    }

    static Figures spaced() throws IOException, InterruptedException {
        int turns = 5;
        Figures figures = new Figures();
        for (int round = 0; round < ROUNDS; round++) {
            try (Team team = Team.start(List.of(Contender.DEFAULT, JFR))) {
                for (String spacing : SPACINGS) {
                    double[] ours = new double[turns];
                    double[] theirs = new double[turns];
                    for (int turn = -3; turn < turns; turn++) {
                        ours[Math.max(0, turn)] = (double) team.ask(Contender.DEFAULT, spacing, SPACED_CALLS) / 1000;
                        theirs[Math.max(0, turn)] = (double) team.ask(JFR, spacing, SPACED_CALLS) / 1000;
                    }
                    figures.add(spacing + " ns DEFAULT", Figures.median(ours));
                    figures.add(spacing + " ns JFR", Figures.median(theirs));
                    figures.add(spacing + " JFR / DEFAULT", ratio(theirs, ours));
                }
                team.finish();
            }
        }
        return figures;
    }

    static Figures cost() throws IOException, InterruptedException {
        return cost(COST, RATIOS, WARM_TURNS);
    }

    static Figures methods() throws IOException, InterruptedException {
        Set<Contender> contenders = EnumSet.range(Contender.BY_HAND, Contender.DETACHED);
        contenders.add(NANO_TIME);
        if (Runtime.version().feature() < 25) {
            contenders.removeAll(Set.of(Contender.METHOD_TRACE, Contender.METHOD_TRACE_STACK));
        }
        return cost(
                List.copyOf(contenders),
                List.of(
                        List.of(Contender.PROBED, Contender.BY_HAND),
                        List.of(Contender.PROBED_VALUES, Contender.BY_HAND_VALUES),
                        List.of(Contender.PROBED_RESULT, Contender.BY_HAND_VALUES),
                        List.of(Contender.METHOD_TRACE, Contender.PROBED),
                        List.of(Contender.METHOD_TRACE, Contender.PROBED_RESULT),
                        List.of(Contender.METHOD_TRACE_STACK, Contender.PROBED),
                        List.of(Contender.DETACHED, Contender.UNTOUCHED)),
                WARM_TURNS_WITH_COMMAND);
    }

    static Figures logs() throws IOException, InterruptedException {
        List<Contender> others = List.copyOf(EnumSet.range(Contender.LOG4J_APPENDER, Contender.LOGBACK_APPENDER));
        return cost(
                Stream.concat(Stream.of(NANO_TIME, Contender.LOG4J), others.stream())
                        .toList(),
                others.stream().map(other -> List.of(Contender.LOG4J, other)).toList(),
                WARM_TURNS);
    }

    private static Figures cost(List<Contender> all, List<List<Contender>> ratios, int warmTurns)
            throws IOException, InterruptedException {
        List<Contender> contenders = chosen(all);
        Figures figures = new Figures();
        for (int round = 0; round < ROUNDS; round++) {
            double[][] ns = new double[Contender.values().length][TURNS];
            try (Team team = Team.start(contenders)) {
                for (int turn = -warmTurns; turn < TURNS; turn++) {
                    for (Contender each : contenders) {
                        ns[slot(each)][Math.max(0, turn)] =
                                (double) team.ask(each, "burst", each.burst()) / each.burst();
                    }
                }
                team.finish();
            }
            for (Contender each : contenders) {
                figures.add("ns " + each, Figures.median(ns[slot(each)]));
                figures.add(
                        "best ns " + each, Arrays.stream(ns[slot(each)]).min().orElseThrow());
                figures.add(each + " / " + NANO_TIME, ratio(ns[slot(each)], ns[slot(NANO_TIME)]));
            }
            for (List<Contender> pair : ratios) {
                if (contenders.containsAll(pair)) {
                    figures.add(pair.get(0) + " / " + pair.get(1), ratio(ns[slot(pair.get(0))], ns[slot(pair.get(1))]));
                }
            }
        }
        return figures;
    }

    /** From each process's first event on, so with the rings' first lap and the JIT compiler's warming up. */
    static Figures tail() throws IOException, InterruptedException {
        List<Contender> contenders = chosen(TAIL);
        int calls = 100_000;
        Figures figures = new Figures();
        for (int round = 0; round < ROUNDS; round++) {
            try (Team team = Team.start(contenders)) {
                for (int done = 0; done < SINGLE_CALLS; done += calls) {
                    for (Contender each : contenders) {
                        team.ask(each, "singly", calls);
                    }
                }
                for (Contender each : contenders) {
                    for (double percentile : PERCENTILES) {
                        figures.add("p" + percentile + " " + each, (double) team.ask(each, "percentile", percentile));
                    }
                }
                team.finish();
            }
        }
        return figures;
    }

    /** A burst laps the rings. {@code nanoTime} and the arithmetic show what the machine itself takes from two busy threads. */
    static Figures scaling() throws IOException, InterruptedException {
        List<Contender> contenders = chosen(SCALING);
        int calls = Contender.OVERWRITING.burst();
        int turns = 11;
        Figures figures = new Figures();
        for (int round = 0; round < ROUNDS; round++) {
            double[][] one = new double[Contender.values().length][turns];
            double[][] two = new double[Contender.values().length][turns];
            try (Team team = Team.start(contenders)) {
                for (int turn = -4; turn < turns; turn++) {
                    for (Contender each : contenders) {
                        one[slot(each)][Math.max(0, turn)] = (double) team.ask(each, "burst", calls) / calls;
                        two[slot(each)][Math.max(0, turn)] = (double) team.ask(each, "pair", calls) / calls;
                    }
                }
                team.finish();
            }
            for (Contender each : contenders) {
                figures.add("one " + each, Figures.median(one[slot(each)]));
                figures.add("two / one " + each, ratio(two[slot(each)], one[slot(each)]));
            }
        }
        return figures;
    }

    /** {@code -Dbench.only=COUNTER,JFR} narrows a part down, for tuning or where a peer is not installed. */
    private static List<Contender> chosen(List<Contender> all) {
        List<String> only = Arrays.asList(System.getProperty("bench.only", "").split(",", -1));
        return all.stream()
                .filter(each -> only.get(0).isEmpty() || each == NANO_TIME || only.contains(each.name()))
                .toList();
    }

    @SuppressWarnings("EnumOrdinal") // Only within one run.
    private static int slot(Contender contender) {
        return contender.ordinal();
    }

    private static double ratio(double[] numerators, double[] denominators) {
        return Figures.median(IntStream.range(0, numerators.length)
                .mapToDouble(turn -> numerators[turn] / denominators[turn])
                .toArray());
    }
}

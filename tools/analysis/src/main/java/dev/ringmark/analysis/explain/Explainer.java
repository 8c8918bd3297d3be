package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.events.JvmEvent;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.TraceException;
import dev.ringmark.format.Durations;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Reads the traces again for what lies behind the candidates. */
public final class Explainer {
    private static final int MAX_DELAYS = 10;
    private static final int MAX_OWNERS = 3;

    /** Opens all of the traces, since a selection picks what is explained and not what explains it. */
    @FunctionalInterface
    public interface Traces {
        EventCursor open() throws TraceException;
    }

    private final Candidates candidates;
    private final Map<Occurrence, Inside> insides = new LinkedHashMap<>();
    private final Map<Delays.Sum, Contention> contentions = new LinkedHashMap<>();

    private Explainer(Candidates candidates) {
        this.candidates = candidates;
    }

    /** The slowest first. */
    public static List<Explanation> explain(Candidates candidates, Traces traces) throws TraceException {
        return candidates.slowest().isEmpty() ? List.of() : new Explainer(candidates).explain(traces);
    }

    private List<Explanation> explain(Traces traces) throws TraceException {
        List<Occurrence> slowest = candidates.slowest();
        slowest.forEach(span -> insides.put(span, new Inside(span, true)));
        for (Occurrence span : slowest) {
            candidates.typicalFor(span).forEach(typical -> insides.putIfAbsent(typical, new Inside(typical, false)));
        }
        InsidePass pass;
        try (EventCursor cursor = traces.open()) {
            pass = new InsidePass(List.copyOf(insides.values()), cursor);
            pass.run();
        }
        insides.values().forEach(inside -> inside.delays.finish());
        for (Occurrence span : slowest) {
            insideOf(span).delays.finish().stream()
                    .filter(sum -> sum.longest.ownerId() != EventCursor.UNKNOWN)
                    .limit(MAX_OWNERS)
                    .forEach(sum -> contentions.put(sum, new Contention(sum.longest, span.process())));
        }
        if (!contentions.isEmpty()) {
            try (EventCursor cursor = traces.open()) {
                Contention.investigate(List.copyOf(contentions.values()), cursor);
            }
        }
        return slowest.stream().map(span -> explain(insideOf(span), pass)).toList();
    }

    private Explanation explain(Inside slow, InsidePass pass) {
        List<Inside> typical =
                candidates.typicalFor(slow.span).stream().map(this::insideOf).toList();
        List<Explanation.Call> calls = Comparison.of(slow, typical, pass::nameOf);
        List<Explanation.Delay> delays = slow.delays.finish().stream()
                .limit(MAX_DELAYS)
                .map(sum -> delay(sum, typical))
                .toList();
        List<String> notes = new ArrayList<>();
        if (slow.lost > 0) {
            notes.add("Up to " + Labels.events(slow.lost)
                    + " of that time were lost or skipped, so calls may be missing.");
        }
        if (slow.paths.leastNs() > 0 || slow.paths.incomplete() > 0) {
            notes.add("It has too many call paths to follow all, so own times may include callees.");
        }
        if (!pass.sawJvmEventsOf(slow.span.process())) {
            notes.add("The JVM's pauses and waits are not in the trace; --jvm all records them.");
        }
        return new Explanation(
                slow.span,
                candidates.countOf(slow.span.name()),
                slow.failure,
                slow.traceId,
                calls,
                delays,
                cause(calls, delays),
                notes);
    }

    private Explanation.Delay delay(Delays.Sum sum, List<Inside> typical) {
        Contention contention = contentions.get(sum);
        long typicalNs = (long) typical.stream()
                .mapToLong(inside -> inside.delays.overlapNsLike(sum.longest))
                .average()
                .orElse(Explanation.NO_TYPICAL);
        return new Explanation.Delay(
                sum.longest, sum.count, sum.overlapNs, typicalNs, contention == null ? null : contention.owner());
    }

    /**
     * A delay is part of some call's own time, and names the reason where that only names the place. Instrumentation slows
     * all code by an unknown share, so it is named beside the cause, and hides none.
     */
    private static String cause(List<Explanation.Call> calls, List<Explanation.Delay> delays) {
        Explanation.Call place =
                Collections.max(calls, Comparator.comparingLong(call -> excess(call.ownNs(), call.typicalOwnNs())));
        long placeNs = excess(place.ownNs(), place.typicalOwnNs());
        List<Explanation.Delay> large = delays.stream()
                .filter(delay -> excess(delay.totalNs(), delay.typicalNs()) > Math.max(0, placeNs / 2))
                // Where all spans of a name are slow, a brief pause can be their whole difference, yet explains little.
                .filter(delay -> delay.totalNs() >= calls.get(0).totalNs() / 10)
                .toList();
        String cause = large.stream()
                .filter(delay -> !isInstrumentation(delay))
                .max(Comparator.comparingLong(delay -> excess(delay.totalNs(), delay.typicalNs())))
                .map(delay -> Durations.rounded(delay.totalNs()) + " in " + ExplanationText.describe(delay))
                .orElse(Durations.rounded(place.ownNs()) + " of own time in " + place.name());
        return large.stream().anyMatch(Explainer::isInstrumentation)
                ? cause + ", while Ringmark's agent slowed the process down"
                : cause;
    }

    private static boolean isInstrumentation(Explanation.Delay delay) {
        return delay.longest().name().equals(JvmEvent.INSTRUMENTATION);
    }

    private static long excess(long ns, long typicalNs) {
        return ns - Math.max(0, typicalNs);
    }

    private Inside insideOf(Occurrence span) {
        return Objects.requireNonNull(insides.get(span));
    }
}

package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.text.Labels;
import dev.ringmark.format.Durations;
import java.util.ArrayList;
import java.util.List;

/** Says what an explanation may lack, and how to get it. */
final class ExplanationNotes {
    private ExplanationNotes() {}

    static List<String> of(SpanTree slow, List<SpanTree> typical, List<Part> parts, boolean hasStates) {
        Evidence evidence = slow.evidence;
        List<String> notes = new ArrayList<>();
        if (evidence.lost > 0) {
            notes.add("Up to " + Labels.events(evidence.lost)
                    + " of that time were lost or skipped, so calls may be missing.");
        }
        if (evidence.calls.boundNs() >= 0) {
            notes.add("It has too many calls to follow all. Only those over "
                    + Durations.rounded(evidence.calls.boundNs()) + " are sure to be counted.");
        }
        if (evidence.reported.boundNs() >= 0) {
            notes.add("It has too many waits to follow all. Those of up to "
                    + Durations.rounded(evidence.reported.boundNs()) + " may count as own time.");
        }
        if (evidence.span.request() == null
                && slow.others.stream().anyMatch(other -> other.call().startNs() > evidence.span.startNs())) {
            notes.add(
                    "Spans overlap on its thread without nesting. Request ids (--context trace-id) would tell whose calls they are.");
        }
        List<Call.Text> mixed = slow.root().call.texts.stream()
                .filter(text -> typical.stream()
                        .anyMatch(other -> !other.root().call.texts.contains(text)))
                .toList();
        if (!mixed.isEmpty()) {
            String field = mixed.get(0).field();
            notes.add("The typical spans have another " + field + "; --by " + field + " compares like with like.");
        }
        addOnWaits(slow, hasStates ? "blocked time" : "own time", notes);
        if (parts.stream()
                .anyMatch(part -> part.kind() == Part.Kind.BLOCKED && part.ns() >= evidence.span.durationNs() / 10)) {
            notes.add(
                    "The JVM does not report page faults, native locks and I/O, waits under its thresholds, or the wait for a CPU after a wake-up.");
        }
        return notes;
    }

    private static void addOnWaits(SpanTree slow, String unexplained, List<String> notes) {
        KnownWaits known = slow.evidence.knownWaits;
        if (known == null) {
            notes.add("The JVM's pauses and waits are not in the trace, so " + unexplained
                    + " includes them; --jvm all records them.");
            return;
        }
        if (known.hasCoverage() && !slow.evidence.isCovered()) {
            notes.add("The JVM's waits are not known for all of that time, so " + unexplained + " may include some.");
        }
        if (!known.unrecorded().isEmpty()) {
            notes.add("Its " + unexplained + " includes the waits that were not recorded: "
                    + String.join(", ", known.unrecorded()) + ".");
        }
        slow.nodes.stream()
                .map(node -> node.lane.evidence().unseenIn(node.call))
                .filter(unseen -> !unseen.isEmpty())
                .findFirst()
                .ifPresent(
                        unseen -> notes.add(
                                "It ran on a virtual thread, whose "
                                        + (unseen.contains("monitor") ? "waits for monitors and " : "")
                                        + "parks, as for a lock or a future, this JDK does not report. They cannot be told from own time."));
    }
}

package dev.ringmark.analysis.diff;

import dev.ringmark.analysis.diff.OperationChange.Figures;
import dev.ringmark.analysis.spans.BoundedOperations;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.format.Durations;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Says what a comparison's figures lack. The sentences are not escaped yet. */
final class ComparisonNotes {
    private ComparisonNotes() {}

    static List<String> of(Comparison comparison) {
        Set<String> notes = new LinkedHashSet<>();
        addSide("Before", comparison.before(), notes);
        addSide("After", comparison.after(), notes);
        comparison.operations().forEach(change -> addOperation(change, notes));
        return List.copyOf(notes);
    }

    static List<String> of(Breakdown breakdown) {
        List<String> notes = new ArrayList<>();
        if (!breakdown.isComplete()) {
            notes.add("Events are missing during these spans, so calls may be too few and own time too long.");
        }
        if (!breakdown.separatesWaits()) {
            notes.add("The two sides do not have the same events of the JVM, so waits and pauses count as own time.");
        }
        return notes;
    }

    private static void addSide(String name, Comparison.Side side, Set<String> notes) {
        side.missing()
                .summaries()
                .forEach(summary -> notes.add(name + ": " + summary + ". Counts and rates are of what is left."));
        if (side.inFlight() > 0) {
            notes.add(name + ": " + spans(side.inFlight()) + " without an end not counted.");
        }
        if (side.unclassified() > 0) {
            notes.add(name + ": " + spans(side.unclassified()) + " without a beginning not counted.");
        }
    }

    private static void addOperation(OperationChange change, Set<String> notes) {
        String name = change.operation().name().brief();
        Figures before = change.before();
        Figures after = change.after();
        if (change.operation().label().equals(BoundedOperations.OTHERS)) {
            notes.add(name + " has too many operations, so some are not compared; --by chooses other fields.");
        }
        if (before != null && after != null && before.thresholdNs() != after.thresholdNs()) {
            notes.add(name + " is not compared, since its threshold was " + threshold(before) + " before and "
                    + threshold(after) + " after.");
        } else if (after != null && after.thresholdNs() > 0) {
            notes.add(name + " has only its spans of " + threshold(after) + " or more, and its figures are of those.");
        }
    }

    private static String threshold(Figures figures) {
        return figures.thresholdNs() == 0 ? "none" : Durations.rounded(figures.thresholdNs());
    }

    static String spans(long count) {
        return Labels.count(count) + (count == 1 ? " span" : " spans");
    }
}

package dev.ringmark.analysis.diff;

import dev.ringmark.analysis.diff.Breakdown.Amount;
import dev.ringmark.analysis.diff.Breakdown.PartChange;
import dev.ringmark.analysis.diff.OperationChange.Figures;
import dev.ringmark.analysis.diff.OperationChange.Verdict;
import dev.ringmark.analysis.text.Escapes;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.analysis.text.Table;
import dev.ringmark.format.Durations;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;

/** Writes a comparison for people, fit for a terminal. */
public final class ComparisonText {
    /** Of each verdict. Operations that got slower or fail more are all listed. */
    private static final int MAX_ROWS = 15;

    private static final String TO = " → ";

    private final StringBuilder text = new StringBuilder();

    private ComparisonText() {}

    public static String of(Comparison comparison) {
        ComparisonText out = new ComparisonText();
        out.appendSummary(comparison);
        out.appendTable(comparison.operations());
        int rank = 0;
        for (OperationChange change : comparison.operations()) {
            if (change.verdict().isSlower()) {
                out.appendSlower(++rank, change);
            }
        }
        return out.text.toString();
    }

    /** As in {@code +30%}. */
    public static String percent(double share) {
        long percent = Math.round(100 * share);
        return (percent > 0 ? "+" : percent < 0 ? "-" : "") + Labels.count(Math.abs(percent)) + "%";
    }

    private void appendSummary(Comparison comparison) {
        Map<Verdict, Integer> counts = new EnumMap<>(Verdict.class);
        comparison.operations().forEach(change -> counts.merge(change.verdict(), 1, Integer::sum));
        StringJoiner verdicts = new StringJoiner(", ");
        counts.forEach((verdict, count) -> verdicts.add(Labels.count(count) + " " + wordsFor(verdict)));
        long failing = comparison.operations().stream()
                .filter(OperationChange::failsMore)
                .count();
        line("Before      " + describe(comparison.before()));
        line("After       " + describe(comparison.after()));
        line("Operations  " + verdicts + (failing == 0 ? "" : "; " + Labels.count(failing) + " with more failures"));
        ComparisonNotes.of(comparison).forEach(this::line);
    }

    private void appendTable(List<OperationChange> changes) {
        Table table = new Table("Verdict", "Rate/s", "Failed", "Median", "Change", "Noise", "p99", "Operation");
        Map<Verdict, Integer> listed = new EnumMap<>(Verdict.class);
        for (OperationChange change : changes) {
            if (listed.merge(change.verdict(), 1, Integer::sum) <= MAX_ROWS
                    || change.verdict().isSlower()
                    || change.failsMore()) {
                addRow(change, table);
            }
        }
        table.appendTo(text.append('\n'), changes.size());
    }

    private static void addRow(OperationChange change, Table table) {
        Change median = change.median();
        String verdict = wordsFor(change.verdict());
        if (change.failsMore()) {
            verdict = change.verdict() == Verdict.WITHIN_NOISE ? "fails more" : verdict + ", fails more";
        }
        table.add(
                verdict,
                both(change, side -> Labels.rate(side.rate())),
                both(change, side -> Labels.rate(100.0 * (double) side.failed() / (double) side.count()) + "%"),
                both(change, side -> Durations.rounded(side.p50Ns())),
                median == null ? "-" : percent(median.share()),
                median == null || median.noise().isEmpty()
                        ? "-"
                        : noise(median.noise().getAsDouble()),
                both(change, side -> Durations.rounded(side.p99Ns())),
                change.operation().title() + (change.operation().name().isProxy() ? " (proxy)" : ""));
    }

    private void appendSlower(int rank, OperationChange change) {
        boolean isTail = change.verdict() == Verdict.SLOWER_TAIL;
        Change grown = Objects.requireNonNull(isTail ? change.p99() : change.median());
        line("");
        line(rank + ". " + change.operation().title() + (isTail ? ": p99 " : ": median ")
                + both(change, side -> Durations.rounded(isTail ? side.p99Ns() : side.p50Ns()))
                + " (" + percent(grown.share()) + "), of " + both(change, side -> Labels.count(side.count()))
                + " spans");
        Breakdown breakdown = change.breakdown();
        if (breakdown == null) {
            line("   Its spans were deleted before they could be read again.");
            return;
        }
        List<String> lines = new ArrayList<>();
        breakdown.parts().forEach(part -> addPart(part, "", lines));
        lines.addAll(ComparisonNotes.of(breakdown));
        lines.forEach(one -> line("   " + one));
    }

    private static void addPart(PartChange part, String prefix, List<String> lines) {
        String growth = (part.growthNs() < 0 ? "-" : "+") + duration(Math.abs(part.growthNs()));
        lines.add("%9s  %s%s, %s".formatted(growth, prefix, part.text(), describe(part)));
        part.parts().forEach(inner -> addPart(inner, "  of which ", lines));
    }

    private static String describe(PartChange part) {
        Amount before = part.before();
        Amount after = part.after();
        if (before.count() == 0 && after.count() == 0) {
            return "by time: " + duration(before.ns()) + TO + duration(after.ns());
        }
        String factor = switch (part.factor()) {
            case COUNT -> "by count";
            case TIME -> "by time";
            case BOTH -> "by count and time";
        };
        String each = before.count() == 0 || after.count() == 0
                ? duration((before.count() == 0 ? after : before).eachNs())
                : duration(before.eachNs()) + TO + duration(after.eachNs());
        return factor + ": " + Labels.rate(before.count()) + TO + Labels.rate(after.count()) + " in a span, " + each
                + " each";
    }

    private static String describe(Comparison.Side side) {
        return ComparisonNotes.spans(side.spans()) + " in " + Durations.rounded(side.durationNs());
    }

    private static String both(OperationChange change, Function<Figures, String> figure) {
        return (change.before() == null ? "-" : figure.apply(change.before()))
                + TO
                + (change.after() == null ? "-" : figure.apply(change.after()));
    }

    /** Few spans give any number. */
    private static String noise(double share) {
        return share >= 10 ? ">999%" : Math.round(100 * share) + "%";
    }

    private static String duration(double ns) {
        return Durations.rounded(Math.round(ns));
    }

    private static String wordsFor(Verdict verdict) {
        return verdict.label().replace('_', ' ');
    }

    private void line(String unescaped) {
        text.append(Escapes.forTerminal(unescaped)).append('\n');
    }
}

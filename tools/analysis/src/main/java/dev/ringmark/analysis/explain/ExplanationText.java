package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.events.JvmEvent;
import dev.ringmark.analysis.events.StackFrames;
import dev.ringmark.analysis.spans.Operation;
import dev.ringmark.analysis.text.Escapes;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.analysis.text.Table;
import dev.ringmark.analysis.text.Timestamps;
import dev.ringmark.format.Durations;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Writes an explanation for people, fit for a terminal. */
public final class ExplanationText {
    private static final int MAX_INDENT = 30;
    private static final int MAX_HEADLINE_VALUE_CHARS = 100;

    private ExplanationText() {}

    /** As in {@code GET /orders/{id} (http:request) took 412 ms; typical of 4,812: 3.1 ms}. */
    public static String headline(Explanation explanation) {
        long count = explanation.count();
        String typical;
        if (explanation.typicalNs() != Explanation.UNKNOWN) {
            typical = "typical of " + Labels.count(count) + ": " + Durations.rounded(explanation.typicalNs());
        } else if (count == Explanation.UNKNOWN) {
            typical = "not compared, since there are over " + Labels.count(Candidates.MAX_OPERATIONS) + " operations";
        } else {
            typical = count == 1 ? "the only one of its kind" : count + " of its kind are too few to compare";
        }
        return title(explanation) + " took "
                + Durations.rounded(explanation.span().durationNs()) + "; " + typical;
    }

    /** All but the headline, in whole lines. */
    public static String body(Explanation explanation) {
        Occurrence span = explanation.span();
        StringBuilder text = new StringBuilder(Escapes.forTerminal("Cause: " + explanation.cause()))
                .append('\n')
                .append(explanation.failure() == null ? "" : "Failed: " + explanation.failure() + "\n");
        appendParts(explanation.parts(), text.append('\n'));
        appendCalls(explanation.calls(), text.append('\n'));
        text.append('\n')
                .append(Escapes.forTerminal("Began " + Timestamps.format(span.startNs()) + " in "
                        + Labels.process(span.process()) + " " + span.threadName()))
                .append(" [span " + Labels.spanId(span.id()) + "]")
                .append(span.request() == null ? "\n" : " [trace " + span.request() + "]\n");
        explanation
                .notes()
                .forEach(note -> text.append(Escapes.forTerminal(note)).append('\n'));
        return text.toString();
    }

    /** Whole percentages that add up to 100: those that rounding down cuts most get the rest. */
    static List<String> shares(List<Part> parts) {
        double totalNs = parts.stream().mapToDouble(part -> (double) part.ns()).sum();
        double[] exact = parts.stream()
                .mapToDouble(part -> totalNs == 0 ? 100 : 100 * ((double) part.ns() / totalNs))
                .toArray();
        int[] whole = Arrays.stream(exact).mapToInt(share -> (int) share).toArray();
        IntStream.range(0, whole.length)
                .boxed()
                .sorted(Comparator.comparingDouble(i -> (int) exact[i] - exact[i]))
                .limit(Math.max(0, 100 - Arrays.stream(whole).sum()))
                .forEach(i -> whole[i]++);
        return Arrays.stream(whole).mapToObj(share -> share + "%").toList();
    }

    /** A method's values say more than its name, which is often a framework's. */
    private static String title(Explanation explanation) {
        Operation operation = explanation.span().operation();
        String values = explanation.calls().get(0).values();
        if (!operation.label().isEmpty() || values.isEmpty()) {
            return Escapes.forTerminal(operation.title());
        }
        int end = values.offsetByCodePoints(
                0, Math.min(MAX_HEADLINE_VALUE_CHARS, values.codePointCount(0, values.length())));
        String brief = end == values.length() ? values : values.substring(0, end) + "…";
        String name = Escapes.forTerminal(operation.name().brief());
        return operation.name().isMethod() ? brief + " (" + name + ")" : name + " " + brief;
    }

    private static void appendParts(List<Part> parts, StringBuilder text) {
        Table table = new Table("Time", "Share", "Typical", "Part");
        List<String> shares = shares(parts);
        for (int i = 0; i < parts.size(); i++) {
            Part part = parts.get(i);
            table.add(time(part.ns()), shares.get(i), time(part.typicalNs()), part.text());
            for (Explanation.PoolUser user : part.poolUsers()) {
                table.add(
                        "",
                        "",
                        "",
                        "  " + time(user.ns()) + " of the pool went to " + user.title()
                                + (user.requests() == 1 ? "" : " (" + Labels.count(user.requests()) + " requests)")
                                + (user.longest() == null ? "" : " [trace " + user.longest() + "]"));
            }
            addSampled(part, table);
            Explanation.Delay delay = part.delay();
            if (delay != null) {
                detailsOf(part, delay).forEach(line -> table.add("", "", "", line));
            }
        }
        table.appendTo(text, 0);
    }

    private static void addSampled(Part part, Table table) {
        Part.Sampled sampled = part.sampled();
        for (HotCode code : sampled.code()) {
            String typical =
                    code.typicalNs() == Explanation.UNKNOWN ? "" : ", typically " + time(code.typicalNs()) + ",";
            table.add("", "", "", "  " + time(code.ns()) + typical + " in " + code.describe());
            StackFrames.fold(code.frames()).forEach(line -> table.add("", "", "", "    " + line));
        }
        if (sampled.code().isEmpty() && sampled.cpuSamples() > 0) {
            table.add(
                    "",
                    "",
                    "",
                    "  " + Labels.count(sampled.cpuSamples()) + (sampled.cpuSamples() == 1 ? " sample" : " samples")
                            + ", too few in any one place to say where");
        }
        Allocations allocations = sampled.allocations();
        if (allocations != null) {
            table.add(
                    "",
                    "",
                    "",
                    "  Allocated in the " + time(allocations.windowNs()) + " before it, by "
                            + Labels.count(allocations.samples()) + " samples:");
            allocations
                    .operations()
                    .forEach(share -> table.add("", "", "", "    " + allocations.describe(share, "by")));
            allocations.sites().forEach(share -> table.add("", "", "", "    " + allocations.describe(share, "at")));
        }
    }

    private static List<String> detailsOf(Part part, Explanation.Delay delay) {
        List<String> lines = new ArrayList<>();
        if (part.kind() == Part.Kind.CALLS) {
            lines.add("  " + time(delay.totalNs()) + " of that in " + PartComparison.describe(delay));
        }
        addFrames(delay.longest(), lines);
        Explanation.Owner owner = delay.owner();
        if (owner != null && owner.span() != null) {
            lines.add("  " + owner.thread() + " was in " + owner.span());
        }
        if (owner != null && owner.waitedIn() != null) {
            lines.add("  " + owner.thread() + " spent " + time(owner.waitedNs()) + " of that in "
                    + owner.waitedIn().describe());
            addFrames(owner.waitedIn(), lines);
        }
        return lines;
    }

    private static void addFrames(JvmEvent event, List<String> lines) {
        StackFrames.fold(event.frames()).forEach(line -> lines.add("    " + line));
    }

    private static void appendCalls(List<Explanation.Path> paths, StringBuilder text) {
        Table table = new Table("Total", "Typical", "Own", "Calls", "Typical", "Span");
        for (Explanation.Path path : paths) {
            String label = path.operation().label();
            String values = path.valuesDiffer()
                    ? (label.isEmpty() ? "(the longest: " + path.values() + ")" : Escapes.forTerminal(label))
                    : path.values();
            table.addEscaped(
                    time(path.totalNs()),
                    time(path.typicalNs()),
                    time(path.ownNs()),
                    Labels.count(path.calls()),
                    path.typicalCalls() == Explanation.UNKNOWN ? "-" : Labels.count(path.typicalCalls()),
                    "  ".repeat(Math.min(path.depth(), MAX_INDENT))
                            + Escapes.forTerminal(path.operation().name().text())
                            + (values.isEmpty() ? "" : " " + values));
        }
        table.appendTo(text, 0);
    }

    private static String time(long ns) {
        return ns == Explanation.UNKNOWN ? "-" : ns == 0 ? "0" : Durations.rounded(ns);
    }
}

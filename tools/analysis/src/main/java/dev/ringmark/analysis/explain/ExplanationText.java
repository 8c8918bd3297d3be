package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.events.JvmEvent;
import dev.ringmark.analysis.text.Escapes;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.analysis.text.Table;
import dev.ringmark.analysis.text.Timestamps;
import dev.ringmark.format.Durations;
import java.util.List;

/** Writes an explanation for people, fit for a terminal. */
public final class ExplanationText {
    private static final int MAX_FRAMES = 8;
    private static final int MAX_INDENT = 30;

    private ExplanationText() {}

    /** As in {@code shop:checkout took 312 ms; typical of 4,812: 2.1 ms}. */
    public static String headline(Explanation explanation) {
        Occurrence span = explanation.span();
        String typical = explanation.typicalNs() == Explanation.NO_TYPICAL
                ? "no other span has its name"
                : "typical of " + Labels.count(explanation.count()) + ": " + Durations.rounded(explanation.typicalNs());
        return Escapes.forTerminal(span.name()) + " took " + Durations.rounded(span.durationNs()) + "; " + typical;
    }

    /** All but the headline, in whole lines. */
    public static String body(Explanation explanation) {
        Occurrence span = explanation.span();
        StringBuilder text = new StringBuilder()
                .append(Escapes.forTerminal("Mostly " + explanation.cause()))
                .append('\n')
                .append(Escapes.forTerminal("Began " + Timestamps.format(span.startNs()) + " in "
                        + Labels.process(span.process()) + " " + span.threadName()))
                .append(" [span " + Labels.spanId(span.id()) + "]")
                .append(explanation.traceId() == null ? "\n" : " [trace " + explanation.traceId() + "]\n")
                .append(explanation.failure() == null ? "" : "Failed: " + explanation.failure() + "\n");
        appendCalls(explanation.calls(), text.append('\n'));
        if (!explanation.delays().isEmpty()) {
            appendDelays(explanation.delays(), text.append('\n'));
        }
        explanation.notes().forEach(note -> text.append(note).append('\n'));
        return text.toString();
    }

    /** With the thread that was at the head of the queue. */
    static String describe(Explanation.Delay delay) {
        JvmEvent event = delay.longest();
        return delay.owner() == null
                ? event.describe()
                : event.name() + " " + event.subject() + ", held by "
                        + delay.owner().thread();
    }

    private static void appendCalls(List<Explanation.Call> calls, StringBuilder text) {
        Table table = new Table("Total", "Typical", "Own", "Typical", "Calls", "Span");
        for (Explanation.Call call : calls) {
            table.addEscaped(
                    time(call.totalNs()),
                    time(call.typicalNs()),
                    time(call.ownNs()),
                    time(call.typicalOwnNs()),
                    Labels.count(call.calls()),
                    "  ".repeat(Math.min(call.depth(), MAX_INDENT))
                            + Escapes.forTerminal(call.name())
                            + (call.values().isEmpty() ? "" : " " + call.values()));
        }
        table.appendTo(text, 0);
    }

    private static void appendDelays(List<Explanation.Delay> delays, StringBuilder text) {
        Table table = new Table("Total", "Typical", "Count", "Pauses and waits");
        for (Explanation.Delay delay : delays) {
            table.add(time(delay.totalNs()), time(delay.typicalNs()), Labels.count(delay.count()), describe(delay));
            addFrames(delay.longest(), "    ", table);
            Explanation.Owner owner = delay.owner();
            if (owner != null && owner.span() != null) {
                table.add("", "", "", "  " + owner.thread() + " was in " + owner.span());
            }
            if (owner != null && owner.waitedIn() != null) {
                table.add(
                        "",
                        "",
                        "",
                        "  " + owner.thread() + " spent " + time(owner.waitedNs()) + " of that in "
                                + owner.waitedIn().describe());
                addFrames(owner.waitedIn(), "    ", table);
            }
        }
        table.appendTo(text, 0);
    }

    /** Of the JDK's frames at the top, only the one that the service called. */
    private static void addFrames(JvmEvent event, String indent, Table table) {
        List<String> frames = event.frames();
        int first = 0;
        while (first + 1 < frames.size() && isJdk(frames.get(first)) && isJdk(frames.get(first + 1))) {
            first++;
        }
        frames.stream()
                .skip(first + 1 == frames.size() ? 0 : first)
                .limit(MAX_FRAMES)
                .forEach(frame -> table.add("", "", "", indent + "at " + frame));
    }

    private static boolean isJdk(String frame) {
        return frame.startsWith("java.") || frame.startsWith("jdk.") || frame.startsWith("sun.");
    }

    private static String time(long ns) {
        return ns == Explanation.NO_TYPICAL ? "-" : ns == 0 ? "0" : Durations.rounded(ns);
    }
}

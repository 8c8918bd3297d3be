package dev.ringmark.analysis.print;

import dev.ringmark.analysis.MissingEvents;
import dev.ringmark.analysis.events.JvmEvent;
import dev.ringmark.analysis.spans.SpanPairs;
import dev.ringmark.analysis.spans.ThreadKey;
import dev.ringmark.analysis.text.Escapes;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.analysis.text.LineBuffer;
import dev.ringmark.analysis.text.Timestamps;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.Loss;
import dev.ringmark.format.Durations;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Prints spans as call trees: one line for each, indented below the span of its thread in which it began. A line is
 * known only when its span ends, so lines are held, and printed in batches of bounded size.
 */
public final class TreePrinter {
    private static final long BATCH_BYTES = 48 << 20;
    private static final int LINE_BYTES = 120;
    private static final int MAX_VALUE_CHARS = 1000;

    /** Deeper lines give their depth as a number. */
    private static final int MAX_INDENT = 60;

    private static final int DURATION_CHARS = 10;

    private static final long OPEN = Long.MAX_VALUE;
    private static final long NONE = -1;

    private static final class Line {
        final ThreadKey thread;
        final String heading;
        final String name;
        final long startNs;
        final boolean isSpan;
        boolean isWait;
        long durationNs;
        String rest;

        Line(
                ThreadKey thread,
                String heading,
                String name,
                long startNs,
                long durationNs,
                boolean isSpan,
                String rest) {
            this.thread = thread;
            this.heading = heading;
            this.name = name;
            this.startNs = startNs;
            this.durationNs = durationNs;
            this.isSpan = isSpan;
            this.rest = rest;
        }

        boolean holds(Line later) {
            return isSpan && later.startNs - startNs < durationNs;
        }
    }

    private record Placed(Line line, int depth) {}

    private final EventCursor cursor;
    private final LineBuffer out;
    private final long batchBytes;
    private final EventText text;
    private final Timestamps timestamps = new Timestamps();
    private final JvmEvent.Reader jvm = new JvmEvent.Reader();
    private final SpanPairs<Line> pairs = new SpanPairs<>(new Joining());
    private final List<Line> held = new ArrayList<>();
    private long heldBytes;
    private String heading = "";

    TreePrinter(EventCursor cursor, OutputStream out, long batchBytes) {
        this.cursor = cursor;
        this.out = new LineBuffer(out);
        this.batchBytes = batchBytes;
        text = new EventText(cursor);
    }

    /** Prints all that is left of the cursor, and flushes. */
    public static void print(EventCursor cursor, OutputStream out) throws IOException {
        new TreePrinter(cursor, out, BATCH_BYTES).print();
    }

    void print() throws IOException {
        while (cursor.next()) {
            add();
            if (heldBytes > batchBytes) {
                printHeld();
                for (Line open : pairs.inFlight()) {
                    open.rest = " (continued)";
                    held.add(open);
                }
            }
        }
        printHeld();
        out.flush();
    }

    private void add() {
        Loss loss = cursor.loss();
        if (loss != null) {
            ThreadKey nobody = new ThreadKey(cursor.process().index(), Long.MIN_VALUE);
            hold(new Line(
                    nobody,
                    Labels.process(cursor.process()),
                    "-- " + MissingEvents.describe(loss),
                    cursor.timeNs(),
                    NONE,
                    false,
                    ""));
            return;
        }
        JvmEvent reported = jvm.read(cursor);
        if (reported != null) {
            ThreadKey thread = new ThreadKey(cursor.process().index(), reported.threadId());
            String label = reported.role() == JvmEvent.Role.WAIT
                    ? Labels.thread(reported.threadId(), reported.threadName())
                    : "JVM";
            Line line = hold(new Line(
                    thread,
                    Labels.process(cursor.process()) + " " + label,
                    reported.describe(),
                    reported.startNs(),
                    reported.durationNs(),
                    false,
                    ""));
            line.isWait = reported.role() == JvmEvent.Role.WAIT;
        } else if (cursor.definition().spanPart() == null) {
            hold(lineOfEvent(cursor.timeNs(), NONE));
        } else {
            pairs.add(cursor);
        }
    }

    private Line lineOfEvent(long startNs, long durationNs) {
        String values = text.values(MAX_VALUE_CHARS);
        return new Line(
                ThreadKey.of(cursor),
                Labels.process(cursor.process()) + " " + Labels.thread(cursor.threadId(), cursor.threadName()),
                cursor.definition().name(),
                startNs,
                durationNs,
                durationNs != NONE,
                values.isEmpty() ? "" : " " + values);
    }

    private Line hold(Line line) {
        held.add(line);
        heldBytes += LINE_BYTES + 2L * (line.heading.length() + line.name.length() + line.rest.length());
        return line;
    }

    private void printHeld() throws IOException {
        held.sort(Comparator.<Line>comparingLong(line -> line.startNs).thenComparingLong(line -> -line.durationNs));
        List<List<Placed>> trees = new ArrayList<>();
        Map<ThreadKey, List<Placed>> growing = new HashMap<>();
        Map<ThreadKey, ArrayDeque<Line>> stacks = new HashMap<>();
        for (Line line : held) {
            ArrayDeque<Line> stack = stacks.computeIfAbsent(line.thread, first -> new ArrayDeque<>(2));
            while (!stack.isEmpty() && !stack.getFirst().holds(line)) {
                stack.pop();
            }
            if (stack.isEmpty() && line.isWait) {
                continue; // Such as a pool's thread that waits for work.
            }
            List<Placed> tree = growing.get(line.thread);
            if (stack.isEmpty() || tree == null) {
                tree = new ArrayList<>(1);
                trees.add(tree);
                growing.put(line.thread, tree);
            }
            tree.add(new Placed(line, stack.size()));
            stack.push(line);
        }
        for (List<Placed> tree : trees) {
            for (Placed placed : tree) {
                print(placed.line(), placed.depth());
            }
        }
        held.clear();
        heldBytes = 0;
    }

    private void print(Line line, int depth) throws IOException {
        if (depth == 0 && !line.heading.equals(heading)) {
            heading = line.heading;
            out.text(Escapes.forTerminal(heading)).endLine();
        }
        String duration =
                line.durationNs == NONE ? "" : line.durationNs == OPEN ? "open" : Durations.rounded(line.durationNs);
        timestamps.append(out, line.startNs);
        out.ascii(" ".repeat(Math.max(1, DURATION_CHARS - duration.length())))
                .ascii(duration)
                .ascii("  ".repeat(1 + Math.min(depth, MAX_INDENT)))
                .ascii(depth > MAX_INDENT ? "[" + depth + "] " : "")
                .text(Escapes.forTerminal(line.name))
                .text(line.rest)
                .endLine();
    }

    private final class Joining implements SpanPairs.Listener<Line> {
        @Override
        public Line began(EventCursor beginning) {
            return hold(lineOfEvent(beginning.timeNs(), OPEN));
        }

        @Override
        public void finished(EventCursor end, @Nullable Line beginning) {
            long durationNs = Math.min(end.spanDurationNs(), OPEN - 1);
            Line line = beginning == null ? hold(lineOfEvent(end.timeNs() - durationNs, durationNs)) : beginning;
            line.durationNs = durationNs;
            if (beginning != null && end.definition().resultFields() > 0) {
                append(line, " " + text.values(MAX_VALUE_CHARS));
            }
            String failure = text.failure(MAX_VALUE_CHARS);
            if (failure != null) {
                append(line, " [failed: " + failure + "]");
            }
        }

        private void append(Line line, String more) {
            line.rest += more;
            heldBytes += 2L * more.length();
        }
    }
}

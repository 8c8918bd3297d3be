package dev.ringmark.analysis.print;

import dev.ringmark.analysis.ByIndex;
import dev.ringmark.analysis.MissingEvents;
import dev.ringmark.analysis.SupportEvents;
import dev.ringmark.analysis.events.HandOff;
import dev.ringmark.analysis.events.JvmEvent;
import dev.ringmark.analysis.events.RemoteCall;
import dev.ringmark.analysis.events.Sample;
import dev.ringmark.analysis.spans.CallMatching;
import dev.ringmark.analysis.spans.Nesting;
import dev.ringmark.analysis.spans.RequestId;
import dev.ringmark.analysis.spans.SpanName;
import dev.ringmark.analysis.spans.SpanNode;
import dev.ringmark.analysis.spans.SpanPairs;
import dev.ringmark.analysis.spans.ThreadKey;
import dev.ringmark.analysis.text.Escapes;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.analysis.text.LineBuffer;
import dev.ringmark.analysis.text.Timestamps;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.Loss;
import dev.ringmark.decoder.TracedProcess;
import dev.ringmark.format.Durations;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Prints spans as call trees: one line for each, indented below its parent. That is known only when the spans around
 * it have ended, so lines are held, and printed in batches of bounded size.
 */
public final class TreePrinter {
    private static final long BATCH_BYTES = 48 << 20;
    private static final int LINE_BYTES = 200;
    private static final int MAX_VALUE_CHARS = 1000;

    /** Deeper lines give their depth as a number. */
    private static final int MAX_INDENT = 60;

    private static final int DURATION_CHARS = 10;

    private static final long NO_DURATION = -1;

    /** Samples get no lines. They are counted on that of the innermost span around them. */
    private static final SpanName SAMPLE = SpanName.plain(Sample.Kind.CPU.event);

    private static final class Line extends SpanNode {
        final TracedProcess process;
        final String threadName;
        long shownStartNs;
        long shownDurationNs = NO_DURATION;
        boolean isWait;
        boolean isSample;
        int samples;

        @Nullable
        RemoteCall remote;

        String rest = "";

        @Nullable
        Line firstChild;

        @Nullable
        Line nextSibling;

        int depth;

        Line(
                SpanName name,
                EventCursor event,
                long threadId,
                String threadName,
                @Nullable RequestId request,
                long timeNs,
                long endNs) {
            super(name, new ThreadKey(event.process().index(), threadId), request, timeNs, endNs);
            process = event.process();
            this.threadName = threadName;
            shownStartNs = timeNs;
        }
    }

    private final EventCursor cursor;
    private final LineBuffer out;
    private final long batchBytes;
    private final EventText text;
    private final Timestamps timestamps = new Timestamps();
    private final JvmEvent.Reader jvm = new JvmEvent.Reader();
    private final SpanPairs<Line> pairs = new SpanPairs<>(new Joining());
    private final ByIndex<EventDefinition, SpanName> names = new ByIndex<>(SpanName::of);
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
        JvmEvent reported = loss == null ? jvm.read(cursor) : null;
        long timeNs = cursor.timeNs();
        if (loss != null) {
            SpanName name = SpanName.plain("-- " + MissingEvents.describe(loss));
            hold(new Line(name, cursor, Long.MIN_VALUE, "", null, timeNs, timeNs));
        } else if (reported != null) {
            hold(lineOf(reported));
        } else if (cursor.definition().spanPart() != null) {
            pairs.add(cursor);
        } else if (!SupportEvents.includes(cursor.definition())) {
            Sample sample = Sample.read(cursor);
            if (sample == null) {
                hold(lineOfEvent(timeNs, timeNs));
            } else if (sample.kind() == Sample.Kind.CPU) {
                hold(new Line(SAMPLE, cursor, sample.threadId(), "", null, sample.timeNs(), sample.timeNs())).isSample =
                        true;
            }
        }
    }

    /** It nests by its middle, since JFR's clock may differ from the trace's by a little. */
    private Line lineOf(JvmEvent reported) {
        boolean isWait = reported.role() == JvmEvent.Role.WAIT;
        String thread = isWait ? Labels.thread(reported.threadId(), reported.threadName()) : "JVM";
        long atNs = reported.startNs() + (isWait ? reported.durationNs() / 2 : 0);
        Line line =
                new Line(SpanName.plain(reported.describe()), cursor, reported.threadId(), thread, null, atNs, atNs);
        line.shownStartNs = reported.startNs();
        line.shownDurationNs = reported.durationNs();
        line.isWait = isWait;
        return line;
    }

    private Line lineOfEvent(long startNs, long endNs) {
        SpanName name = names.get(cursor.definition().index(), cursor.definition());
        String thread = Labels.thread(cursor.threadId(), cursor.threadName());
        Line line = new Line(name, cursor, cursor.threadId(), thread, RequestId.of(cursor), startNs, endNs);
        String values = text.values(MAX_VALUE_CHARS);
        line.rest = values.isEmpty() ? "" : " " + values;
        line.handOff = HandOff.read(cursor);
        line.remote = RemoteCall.read(cursor, null);
        return line;
    }

    private Line hold(Line line) {
        held.add(line);
        heldBytes += LINE_BYTES + 2L * (line.name.text().length() + line.rest.length());
        return line;
    }

    private void printHeld() throws IOException {
        linkCalls();
        Nesting.nest(held);
        ArrayDeque<Line> work = new ArrayDeque<>();
        for (int i = held.size() - 1; i >= 0; i--) {
            Line line = held.get(i);
            if (line.isMerged()) {
                continue;
            }
            if (line.isSample) {
                if (line.caller() instanceof Line caller) {
                    caller.samples++;
                }
            } else if (line.caller() instanceof Line caller) {
                line.nextSibling = caller.firstChild;
                caller.firstChild = line;
            } else if (!line.isWait) { // A wait outside all spans is that of an idle thread.
                line.nextSibling = null;
                work.push(line);
            }
        }
        while (!work.isEmpty()) {
            Line line = work.pop();
            print(line);
            if (line.nextSibling != null) {
                work.push(line.nextSibling);
            }
            if (line.firstChild != null) {
                work.push(line.firstChild);
            }
            line.firstChild = null;
            line.samples = 0;
        }
        held.clear();
        heldBytes = 0;
    }

    private void linkCalls() {
        CallMatching<Line> matching = new CallMatching<>();
        List<CallMatching.Side<Line>> clients = new ArrayList<>();
        for (Line line : held) {
            line.calledBy = null;
            if (line.remote != null) {
                CallMatching.Side<Line> side = new CallMatching.Side<>(
                        line, line.remote, line.process.host(), line.request, line.startNs(), line.endNs());
                if (line.remote.isServer()) {
                    matching.addServer(side);
                } else {
                    clients.add(side);
                }
            }
        }
        for (CallMatching.Side<Line> client : clients) {
            Line server = matching.serverOf(client);
            if (server != null) {
                server.calledBy = client.span();
            }
        }
    }

    private void print(Line line) throws IOException {
        Line caller = (Line) line.caller();
        int depth = caller == null ? 0 : caller.depth + 1;
        line.depth = depth;
        String place =
                caller == null ? (Labels.process(line.process) + " " + line.threadName).stripTrailing() : heading;
        if (!place.equals(heading)) {
            heading = place;
            out.text(Escapes.forTerminal(heading)).endLine();
        }
        String duration = line.isOpen()
                ? "open"
                : line.shownDurationNs == NO_DURATION ? "" : Durations.rounded(line.shownDurationNs);
        boolean isHandedOver = caller != null && !caller.thread.equals(line.thread);
        String process =
                caller == null || caller.process.equals(line.process) ? "" : Labels.process(line.process) + " ";
        timestamps.append(out, line.shownStartNs);
        out.ascii(" ".repeat(Math.max(1, DURATION_CHARS - duration.length())))
                .ascii(duration)
                .ascii("  ".repeat(1 + Math.min(depth, MAX_INDENT)))
                .ascii(depth > MAX_INDENT ? "[" + depth + "] " : "")
                .text(Escapes.forTerminal(line.name.text()))
                .text(line.rest)
                .ascii(
                        line.samples == 0
                                ? ""
                                : " [" + line.samples + (line.samples == 1 ? " CPU sample]" : " CPU samples]"))
                .text(isHandedOver ? Escapes.forTerminal(" [on " + process + line.threadName + "]") : "")
                .endLine();
    }

    private final class Joining implements SpanPairs.Listener<Line> {
        @Override
        public Line began(EventCursor beginning) {
            return hold(lineOfEvent(beginning.timeNs(), SpanNode.OPEN));
        }

        @Override
        public void finished(EventCursor end, @Nullable Line beginning) {
            Line line = beginning == null ? hold(lineOfEvent(SpanNode.startOf(end), SpanNode.OPEN)) : beginning;
            line.endAfter(end.spanDurationNs());
            line.shownDurationNs = end.spanDurationNs();
            if (beginning != null && end.definition().resultFields() > 0) {
                line.remote = line.remote == null ? null : RemoteCall.read(end, line.remote);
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

package dev.ringmark.analysis.print;

import dev.ringmark.analysis.ByIndex;
import dev.ringmark.analysis.MissingEvents;
import dev.ringmark.analysis.events.Sample;
import dev.ringmark.analysis.samples.StackLookup;
import dev.ringmark.analysis.text.Escapes;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.analysis.text.LineBuffer;
import dev.ringmark.analysis.text.Literal;
import dev.ringmark.analysis.text.ThreadLabelCache;
import dev.ringmark.analysis.text.Timestamps;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.Loss;
import dev.ringmark.decoder.SpanPart;
import dev.ringmark.decoder.TracedProcess;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Prints one line for each event, loss and skip, and an indented one for each frame of a stack trace.
 *
 * <pre>
 * 2026-12-25T10:15:00.000001000Z shop[4242] main shop:order id 7 qty 2
 * 2026-12-25T10:15:00.000002000Z shop[4242] main db:query [end 13b2dcf71406f991 took 1.5 us, failed: "timeout"]
 * 2026-12-25T10:15:01.000000000Z shop[4242] -- lost 17 events (rings_full) since 2026-12-25T10:15:00.000000000Z
 * </pre>
 */
public final class TextPrinter implements EventPrinter {
    private static final Literal CONTEXT = Literal.of(" |");
    private static final Literal CPU = Literal.of(" cpu=");

    private final EventCursor cursor;
    private final @Nullable StackLookup stacks;
    private final LineBuffer line;
    private final EventText text;
    private final Timestamps timestamps = new Timestamps();
    private final ThreadLabelCache threads =
            new ThreadLabelCache((id, name) -> Escapes.forTerminal(Labels.thread(id, name)) + " ");
    private final ByIndex<TracedProcess, Literal> processes =
            new ByIndex<>(process -> Literal.of(" " + Escapes.forTerminal(Labels.process(process)) + " "));
    private final ByIndex<EventDefinition, Boolean> samples =
            new ByIndex<>(definition -> Sample.Kind.of(definition.name()) != null);
    private final ByIndex<EventDefinition, MarkerTemplate> contexts = new ByIndex<>(MarkerTemplate::ofContext);

    /** For a cursor that follows traces. It cannot read ahead, so samples have no frames. */
    public TextPrinter(EventCursor cursor, OutputStream out) {
        this(cursor, out, null);
    }

    private TextPrinter(EventCursor cursor, OutputStream out, @Nullable StackLookup stacks) {
        this.cursor = cursor;
        this.stacks = stacks;
        line = new LineBuffer(out);
        text = new EventText(cursor, line);
    }

    /** Prints all that is left of the cursor, and flushes. */
    public static void print(EventCursor cursor, OutputStream out) throws IOException {
        print(cursor, out, Long.MAX_VALUE);
    }

    /** Prints at most {@code maxEvents} events, with the losses among them, and flushes. */
    public static void print(EventCursor cursor, OutputStream out, long maxEvents) throws IOException {
        try (StackLookup stacks = new StackLookup(cursor)) {
            new TextPrinter(cursor, out, stacks).printUpTo(maxEvents);
        }
    }

    @Override
    public long printUpTo(long maxEvents) throws IOException {
        long events = 0;
        while (events < maxEvents && cursor.next()) {
            timestamps.append(line, cursor.timeNs());
            line.literal(processes.get(cursor.process().index(), cursor.process()));
            Loss loss = cursor.loss();
            if (loss == null) {
                appendEvent();
                events++;
            } else {
                // Another tracer's loss is placed before the packet that reports it, and may last until that packet's
                // end.
                String until = loss.toNs() > cursor.timeNs() ? " until " + Timestamps.format(loss.toNs()) : "";
                line.text("-- " + Escapes.forTerminal(MissingEvents.describe(loss)) + until);
            }
            line.endLine();
        }
        line.flush();
        return events;
    }

    private void appendEvent() {
        EventDefinition definition = cursor.definition();
        line.literal(threads.get(cursor.threadId(), cursor.threadName()));
        text.appendName();
        SpanPart part = definition.spanPart();
        if (part != null) {
            appendSpan(part);
        }
        List<String> below = text.appendValues();
        appendContext(definition);
        if ((cursor.traceIdHigh() | cursor.traceIdLow()) != 0) {
            line.ascii(" [trace ")
                    .hex(cursor.traceIdHigh())
                    .hex(cursor.traceIdLow())
                    .ascii(']');
        }
        for (int i = 0; i < below.size(); i++) {
            line.ascii("\n    ").text(Escapes.forTerminal(below.get(i)));
        }
        Sample sample = stacks == null || !samples.get(definition.index(), definition) ? null : Sample.read(cursor);
        List<String> stack = stacks == null || sample == null
                ? cursor.stack()
                : stacks.of(sample, cursor.timeNs()).frames();
        if (stack != null) {
            stack.forEach(frame -> line.ascii("\n    at ").text(Escapes.forTerminal(frame)));
        }
    }

    /** Other tracers often name no thread, and then the CPU is all that tells their events apart. */
    private void appendContext(EventDefinition definition) {
        boolean showsCpu = definition.level() == null && cursor.cpu() >= 0;
        if (showsCpu || !definition.context().isEmpty()) {
            line.literal(CONTEXT);
            if (showsCpu) {
                line.literal(CPU).decimal(cursor.cpu(), true);
            }
            text.appendContext(contexts.get(definition.index(), definition));
        }
    }

    private void appendSpan(SpanPart part) {
        line.ascii(
                        switch (part) {
                            case BEGIN -> " [begin ";
                            case END -> " [end ";
                            case WHOLE -> " [span ";
                        })
                .hex(cursor.spanId());
        if (part != SpanPart.BEGIN) {
            line.ascii(" took ").duration(cursor.spanDurationNs());
        }
        if (cursor.spanFailed()) {
            line.ascii(", failed: ");
            text.appendFailure();
        }
        line.ascii(']');
    }
}

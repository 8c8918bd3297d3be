package dev.ringmark.analysis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.Loss;
import dev.ringmark.decoder.TracedProcess;
import dev.ringmark.format.SpanPart;
import java.io.IOException;
import java.io.OutputStream;

/**
 * Prints one line for each event and each loss.
 *
 * <pre>
 * 2026-12-25T10:15:00.000001000Z shop[4242] main shop:order id 7 qty 2
 * 2026-12-25T10:15:00.000002000Z shop[4242] main db:query [end 13b2dcf71406f991 took 1.5 us, failed: "timeout"]
 * 2026-12-25T10:15:01.000000000Z shop[4242] -- lost 17 events (rings_full) since 2026-12-25T10:15:00.000000000Z
 * </pre>
 */
public final class TextPrinter {
    private final EventCursor cursor;
    private final LineBuffer line;
    private final TextValues values;
    private final JsonValues failures;
    private final Timestamps timestamps = new Timestamps();
    private final ThreadLabelCache threads =
            new ThreadLabelCache((id, name) -> Escapes.forTerminal(Labels.thread(id, name)) + " ");
    private final byte[][] processes;
    private final MarkerTemplate[] templates;

    private TextPrinter(EventCursor cursor, OutputStream out) {
        this.cursor = cursor;
        line = new LineBuffer(out);
        values = new TextValues(line);
        failures = new JsonValues(line);
        templates = new MarkerTemplate[cursor.definitions().size()];
        processes = new byte[cursor.processes().size()][];
        for (TracedProcess process : cursor.processes()) {
            processes[process.index()] = (" " + Escapes.forTerminal(Labels.process(process)) + " ").getBytes(UTF_8);
        }
    }

    /** Prints all that is left of the cursor, and flushes. */
    public static void print(EventCursor cursor, OutputStream out) throws IOException {
        print(cursor, out, Long.MAX_VALUE);
    }

    /** Prints at most {@code maxEvents} events, with the losses among them, and flushes. */
    public static void print(EventCursor cursor, OutputStream out, long maxEvents) throws IOException {
        new TextPrinter(cursor, out).printUpTo(maxEvents);
    }

    private void printUpTo(long maxEvents) throws IOException {
        long events = 0;
        while (events < maxEvents && cursor.next()) {
            timestamps.append(line, cursor.timeNs());
            line.bytes(processes[cursor.process().index()]);
            Loss loss = cursor.loss();
            if (loss == null) {
                appendEvent();
                events++;
            } else {
                appendLoss(loss);
            }
            line.endLine();
        }
        line.flush();
    }

    private void appendEvent() {
        EventDefinition definition = cursor.definition();
        MarkerTemplate template = templates[definition.index()];
        if (template == null) {
            template = new MarkerTemplate(definition);
            templates[definition.index()] = template;
        }
        line.bytes(threads.get(cursor.threadId(), cursor.threadName())).bytes(template.name);
        SpanPart part = definition.spanPart();
        if (part != null) {
            appendSpan(part);
        }
        values.append(template, cursor);
        if ((cursor.traceIdHigh() | cursor.traceIdLow()) != 0) {
            line.ascii(" [trace ")
                    .hex(cursor.traceIdHigh())
                    .hex(cursor.traceIdLow())
                    .ascii(']');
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
            line.ascii(" took ").ascii(Nanos.exact(cursor.spanDurationNs()));
        }
        if (cursor.spanFailed()) {
            line.ascii(", failed: ");
            failures.reset();
            cursor.visitSpanFailure(failures);
        }
        line.ascii(']');
    }

    private void appendLoss(Loss loss) {
        line.text("-- lost " + Labels.events(loss.events()) + " (" + Escapes.forTerminal(loss.cause()) + ") since "
                + Timestamps.format(loss.fromNs()));
    }
}

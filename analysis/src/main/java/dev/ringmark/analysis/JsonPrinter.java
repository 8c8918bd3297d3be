package dev.ringmark.analysis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.Loss;
import dev.ringmark.decoder.TracedProcess;
import dev.ringmark.format.EventLevel;
import dev.ringmark.format.SpanPart;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Prints one JSON object for each event, with the keys {@code time}, {@code name}, {@code pid}, {@code thread},
 * {@code tid}, {@code service}, {@code level}, {@code trace_id}, {@code span} and {@code fields}. A key is left out if the trace has no value for it.
 */
public final class JsonPrinter {
    private static final byte[] TIME_KEY = "{\"time\":\"".getBytes(UTF_8);
    private static final byte[] FIELDS_KEY = ",\"fields\":".getBytes(UTF_8);

    private final EventCursor cursor;
    private final LineBuffer line;
    private final JsonValues values;
    private final Timestamps timestamps = new Timestamps();
    private final ThreadLabelCache threads = new ThreadLabelCache(JsonPrinter::threadMembers);

    // The parts of a line that repeat, encoded once and kept at the index of their definition or process.
    private final byte[][] names;
    private final byte[][] levels;
    private final byte[][] pids;
    private final byte[][] services;

    private JsonPrinter(EventCursor cursor, OutputStream out) {
        this.cursor = cursor;
        line = new LineBuffer(out);
        values = new JsonValues(line);
        names = new byte[cursor.definitions().size()][];
        levels = new byte[names.length][];
        for (EventDefinition definition : cursor.definitions()) {
            EventLevel level = definition.level();
            levels[definition.index()] = (level == null ? "" : ",\"level\":\"" + level.label() + '"').getBytes(UTF_8);
            names[definition.index()] = ("\",\"name\":" + Escapes.jsonString(definition.name())).getBytes(UTF_8);
        }
        pids = new byte[cursor.processes().size()][];
        services = new byte[pids.length][];
        for (TracedProcess process : cursor.processes()) {
            String pid = process.pid() == EventCursor.UNKNOWN ? "" : ",\"pid\":" + process.pid();
            String service = process.service().isEmpty() ? "" : ",\"service\":" + Escapes.jsonString(process.service());
            pids[process.index()] = pid.getBytes(UTF_8);
            services[process.index()] = service.getBytes(UTF_8);
        }
    }

    /** Prints all events that are left of the cursor, flushes, and returns the losses, which are not printed. */
    public static Losses print(EventCursor cursor, OutputStream out) throws IOException {
        return new JsonPrinter(cursor, out).printAll();
    }

    private Losses printAll() throws IOException {
        Losses losses = new Losses();
        while (cursor.next()) {
            Loss loss = cursor.loss();
            if (loss == null) {
                printEvent();
            } else {
                losses.add(loss);
            }
        }
        line.flush();
        return losses;
    }

    private void printEvent() throws IOException {
        int process = cursor.process().index();
        timestamps.append(line.bytes(TIME_KEY), cursor.timeNs());
        line.bytes(names[cursor.definition().index()])
                .bytes(pids[process])
                .bytes(threads.get(cursor.threadId(), cursor.threadName()))
                .bytes(services[process])
                .bytes(levels[cursor.definition().index()]);
        if ((cursor.traceIdHigh() | cursor.traceIdLow()) != 0) {
            line.ascii(",\"trace_id\":\"")
                    .hex(cursor.traceIdHigh())
                    .hex(cursor.traceIdLow())
                    .ascii('"');
        }
        SpanPart part = cursor.definition().spanPart();
        if (part != null) {
            appendSpan(part);
        }
        line.bytes(FIELDS_KEY);
        values.reset();
        values.beginStruct();
        cursor.visitFields(values);
        values.endStruct();
        line.ascii('}').endLine();
    }

    private void appendSpan(SpanPart part) {
        line.ascii(",\"span\":{\"id\":\"")
                .hex(cursor.spanId())
                .ascii("\",\"phase\":\"")
                .ascii(part.label())
                .ascii('"');
        if (part != SpanPart.BEGIN) {
            line.ascii(",\"duration_ns\":")
                    .decimal(cursor.spanDurationNs(), true)
                    .ascii(",\"failure\":");
            values.reset();
            cursor.visitSpanFailure(values);
        }
        line.ascii('}');
    }

    private static String threadMembers(long id, @Nullable String name) {
        return id == EventCursor.UNKNOWN
                ? ""
                : ",\"thread\":" + Escapes.jsonString(Labels.thread(id, name)) + ",\"tid\":" + id;
    }
}

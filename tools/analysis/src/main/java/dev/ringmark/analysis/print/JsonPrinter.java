package dev.ringmark.analysis.print;

import dev.ringmark.analysis.ByIndex;
import dev.ringmark.analysis.MissingEvents;
import dev.ringmark.analysis.events.LogEntry;
import dev.ringmark.analysis.text.Escapes;
import dev.ringmark.analysis.text.JsonValues;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.analysis.text.LineBuffer;
import dev.ringmark.analysis.text.Literal;
import dev.ringmark.analysis.text.ThreadLabelCache;
import dev.ringmark.analysis.text.Timestamps;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.EventLevel;
import dev.ringmark.decoder.Loss;
import dev.ringmark.decoder.SpanPart;
import dev.ringmark.decoder.TracedProcess;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Prints one JSON object for each event, with the keys {@code time}, {@code name}, {@code pid}, {@code thread},
 * {@code tid}, {@code service}, {@code cpu}, {@code level}, {@code trace_id}, {@code span}, {@code message}, {@code fields}, {@code context} and
 * {@code stack}. A key is left out if the trace has no value for it.
 */
public final class JsonPrinter implements EventPrinter {
    private static final Literal TIME_KEY = Literal.of("{\"time\":\"");
    private static final Literal CPU_KEY = Literal.of(",\"cpu\":");
    private static final Literal FIELDS_KEY = Literal.of(",\"fields\":");

    private final EventCursor cursor;
    private final LineBuffer line;
    private final JsonValues values;
    private final Timestamps timestamps = new Timestamps();
    private final ThreadLabelCache threads = new ThreadLabelCache(JsonPrinter::threadMembers);

    private final Consumer<Loss> losses;
    private final ByIndex<EventDefinition, Boolean> logs = new ByIndex<>(LogEntry::isDefinedBy);
    private boolean printsLosses;

    // The parts of a line that repeat, encoded once.
    private final ByIndex<EventDefinition, Literal> names =
            new ByIndex<>(definition -> Literal.of("\",\"name\":" + Escapes.jsonString(definition.name())));
    private final ByIndex<EventDefinition, Literal> levels = new ByIndex<>(JsonPrinter::levelMember);
    private final ByIndex<TracedProcess, Literal> pids = new ByIndex<>(JsonPrinter::pidMember);
    private final ByIndex<TracedProcess, Literal> services = new ByIndex<>(JsonPrinter::serviceMember);

    /** Losses and skips are not printed. They go to the listener while the cursor is at them. */
    public JsonPrinter(EventCursor cursor, OutputStream out, Consumer<Loss> losses) {
        this.cursor = cursor;
        this.losses = losses;
        line = new LineBuffer(out);
        values = new JsonValues(line);
    }

    /** Prints all events that are left of the cursor, flushes, and returns what is missing among them. */
    public static MissingEvents print(EventCursor cursor, OutputStream out) throws IOException {
        return print(cursor, out, false);
    }

    /** With {@code withLosses}, each loss and skip is also an object, named {@code ringmark:lost} or {@code :skipped}. */
    public static MissingEvents print(EventCursor cursor, OutputStream out, boolean withLosses) throws IOException {
        MissingEvents missing = new MissingEvents();
        JsonPrinter printer = new JsonPrinter(cursor, out, missing::add);
        printer.printsLosses = withLosses;
        printer.printUpTo(Long.MAX_VALUE);
        return missing;
    }

    @Override
    public long printUpTo(long maxEvents) throws IOException {
        long events = 0;
        while (events < maxEvents && cursor.next()) {
            Loss loss = cursor.loss();
            if (loss == null) {
                printEvent();
                events++;
            } else {
                losses.accept(loss);
                if (printsLosses) {
                    printLoss(loss);
                }
            }
        }
        line.flush();
        return events;
    }

    private void printLoss(Loss loss) throws IOException {
        TracedProcess process = cursor.process();
        timestamps.append(line.literal(TIME_KEY), cursor.timeNs());
        line.ascii("\",\"name\":\"" + MissingEvents.eventName(loss) + '"')
                .literal(pids.get(process.index(), process))
                .literal(services.get(process.index(), process))
                .literal(FIELDS_KEY)
                .text(MissingEvents.asJson(loss))
                .ascii('}')
                .endLine();
    }

    private void printEvent() throws IOException {
        TracedProcess process = cursor.process();
        EventDefinition definition = cursor.definition();
        timestamps.append(line.literal(TIME_KEY), cursor.timeNs());
        line.literal(names.get(definition.index(), definition))
                .literal(pids.get(process.index(), process))
                .literal(threads.get(cursor.threadId(), cursor.threadName()))
                .literal(services.get(process.index(), process));
        if (cursor.cpu() >= 0) {
            line.literal(CPU_KEY).decimal(cursor.cpu(), true);
        }
        line.literal(levels.get(definition.index(), definition));
        if ((cursor.traceIdHigh() | cursor.traceIdLow()) != 0) {
            line.ascii(",\"trace_id\":\"")
                    .hex(cursor.traceIdHigh())
                    .hex(cursor.traceIdLow())
                    .ascii('"');
        }
        SpanPart part = definition.spanPart();
        if (part != null) {
            appendSpan(part);
        }
        if (logs.get(definition.index(), definition)) {
            line.ascii(",\"message\":")
                    .text(Escapes.jsonString(LogEntry.read(cursor).message()));
        }
        line.literal(FIELDS_KEY);
        values.reset();
        values.beginStruct();
        cursor.visitFields(values);
        values.endStruct();
        if (!definition.context().isEmpty()) {
            values.name("context");
            values.beginStruct();
            cursor.visitContext(values);
            values.endStruct();
        }
        List<String> stack = cursor.stack();
        if (stack != null) {
            values.name("stack");
            values.beginArray();
            stack.forEach(values::label);
            values.endArray(0);
        }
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

    private static Literal levelMember(EventDefinition definition) {
        EventLevel level = definition.level();
        return Literal.of(level == null ? "" : ",\"level\":\"" + level.label() + '"');
    }

    private static Literal pidMember(TracedProcess process) {
        return Literal.of(process.pid() == EventCursor.UNKNOWN ? "" : ",\"pid\":" + process.pid());
    }

    private static Literal serviceMember(TracedProcess process) {
        String service = process.service();
        return Literal.of(service.isEmpty() ? "" : ",\"service\":" + Escapes.jsonString(service));
    }

    private static String threadMembers(long id, @Nullable String name) {
        String thread = ",\"thread\":" + Escapes.jsonString(Labels.thread(id, name));
        return id != EventCursor.UNKNOWN ? thread + ",\"tid\":" + id : name == null ? "" : thread;
    }
}

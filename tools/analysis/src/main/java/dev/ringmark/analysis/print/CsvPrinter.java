package dev.ringmark.analysis.print;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.analysis.ByIndex;
import dev.ringmark.analysis.MissingEvents;
import dev.ringmark.analysis.events.LogEntry;
import dev.ringmark.analysis.text.Csv;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.analysis.text.LineBuffer;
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
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Prints a header and a row for each event, with a column for every field name among the selected kinds of event. */
public final class CsvPrinter {
    public static final int MAX_FIELD_COLUMNS = 2000;

    private static final List<String> FIXED_COLUMNS = List.of(
            "time",
            "name",
            "service",
            "pid",
            "thread",
            "tid",
            "cpu",
            "level",
            "trace_id",
            "span_id",
            "span_phase",
            "duration_ns",
            "failure",
            "stack");
    private static final List<String> LOSS_COLUMNS = List.of("lost_events", "lost_packets", "lost_cause", "lost_from");
    private static final int[] ONE_CELL = {0};

    /** What a kind of event repeats in every row, and where its values go. */
    private final class Shape {
        final byte[] name;
        final byte[] level;
        final int[] fieldColumns;
        final int[] contextColumns;
        final int[] messageColumn;

        Shape(EventDefinition definition) {
            EventLevel known = definition.level();
            name = ("," + Csv.field(definition.name())).getBytes(UTF_8);
            level = (known == null ? "," : "," + known.label()).getBytes(UTF_8);
            messageColumn = columnsOf(LogEntry.isDefinedBy(definition) ? List.of(LogEntry.MESSAGE) : List.of(), "");
            fieldColumns = columnsOf(definition.fields(), "");
            contextColumns = columnsOf(definition.context(), "context.");
        }
    }

    private final EventCursor cursor;
    private final LineBuffer line;
    private final boolean withLosses;
    private final Timestamps timestamps = new Timestamps();
    private final Map<String, Integer> columnsByName = new LinkedHashMap<>();
    private final ByIndex<EventDefinition, Shape> shapes = new ByIndex<>(Shape::new);
    private final ByIndex<TracedProcess, byte[]> processes = new ByIndex<>(CsvPrinter::processCells);
    private final ThreadLabelCache threads = new ThreadLabelCache((id, name) ->
            (id == EventCursor.UNKNOWN && name == null ? "," : "," + Csv.field(Labels.thread(id, name))) + cell(id));
    private final CsvCells failure = new CsvCells(1);
    private final CsvCells values;

    /** Throws {@link IllegalArgumentException} if that takes more than {@link #MAX_FIELD_COLUMNS}. */
    public CsvPrinter(EventCursor cursor, OutputStream out, boolean withLosses) {
        this.cursor = cursor;
        this.withLosses = withLosses;
        line = new LineBuffer(out);
        for (EventDefinition definition : cursor.definitions()) {
            if (cursor.selects(definition)) {
                shapes.get(definition.index(), definition);
            }
        }
        values = new CsvCells(columnsByName.size());
    }

    /** Prints all that is left of the cursor, flushes, and returns what is missing among the events. */
    public MissingEvents print() throws IOException {
        List<String> header = new ArrayList<>(FIXED_COLUMNS);
        header.addAll(withLosses ? LOSS_COLUMNS : List.of());
        header.addAll(columnsByName.keySet());
        line.ascii(String.join(",", header)).endLine();
        MissingEvents missing = new MissingEvents();
        while (cursor.next()) {
            Loss loss = cursor.loss();
            if (loss == null) {
                printEvent();
            } else {
                missing.add(loss);
                printLoss(loss);
            }
        }
        line.flush();
        return missing;
    }

    private void printEvent() throws IOException {
        EventDefinition definition = cursor.definition();
        Shape shape = shapes.get(definition.index(), definition);
        startRow(shape.name);
        line.literal(threads.get(cursor.threadId(), cursor.threadName())).ascii(',');
        if (cursor.cpu() >= 0) {
            line.decimal(cursor.cpu(), true);
        }
        line.bytes(shape.level).ascii(',');
        if ((cursor.traceIdHigh() | cursor.traceIdLow()) != 0) {
            line.ascii('"').hex(cursor.traceIdHigh()).hex(cursor.traceIdLow()).ascii('"');
        }
        appendSpan(definition.spanPart());
        List<String> stack = cursor.stack();
        line.ascii(',');
        if (stack != null) {
            Csv.appendText(line, String.join("\n", stack));
        }
        line.ascii(withLosses ? ",,,," : "");
        if (shape.messageColumn.length > 0) {
            values.into(shape.messageColumn).label(LogEntry.read(cursor).message());
        }
        cursor.visitFields(values.into(shape.fieldColumns));
        if (shape.contextColumns.length > 0) {
            cursor.visitContext(values.into(shape.contextColumns));
        }
        values.drainTo(line);
        line.endLine();
    }

    private void appendSpan(@Nullable SpanPart part) {
        if (part == null) {
            line.ascii(",,,,");
            return;
        }
        line.ascii(",\"").hex(cursor.spanId()).ascii("\",").ascii(part.label()).ascii(',');
        if (part != SpanPart.BEGIN) {
            line.decimal(cursor.spanDurationNs(), true);
        }
        cursor.visitSpanFailure(failure.into(ONE_CELL));
        failure.drainTo(line);
    }

    private void printLoss(Loss loss) throws IOException {
        if (withLosses) {
            startRow(("," + Csv.field(MissingEvents.eventName(loss))).getBytes(UTF_8));
            line.ascii(",".repeat(FIXED_COLUMNS.size() - FIXED_COLUMNS.indexOf("thread")));
            line.text(cell(loss.events()) + cell(loss.packets()) + "," + Csv.field(loss.cause()) + ","
                    + Timestamps.format(loss.fromNs()));
            values.drainTo(line);
            line.endLine();
        }
    }

    private void startRow(byte[] name) {
        TracedProcess process = cursor.process();
        timestamps.append(line, cursor.timeNs());
        line.bytes(name).bytes(processes.get(process.index(), process));
    }

    private int[] columnsOf(List<EventDefinition.Field> fields, String prefix) {
        int[] columns = new int[fields.size()];
        for (int i = 0; i < fields.size(); i++) {
            String name = prefix + fields.get(i).name();
            boolean taken = FIXED_COLUMNS.contains(name) || LOSS_COLUMNS.contains(name);
            columns[i] = columnsByName.computeIfAbsent(taken ? "fields." + name : name, unused -> columnsByName.size());
            if (columnsByName.size() > MAX_FIELD_COLUMNS) {
                throw new IllegalArgumentException("the events have more than " + MAX_FIELD_COLUMNS
                        + " field names, which is too many columns for CSV; select some with -e, or use JSON");
            }
        }
        return columns;
    }

    private static byte[] processCells(TracedProcess process) {
        String service = process.service().isEmpty() ? "," : "," + Csv.field(process.service());
        return (service + cell(process.pid())).getBytes(UTF_8);
    }

    private static String cell(long number) {
        return number == EventCursor.UNKNOWN ? "," : "," + number;
    }
}

package dev.ringmark.analysis.sql;

import dev.ringmark.analysis.spans.Operations;
import dev.ringmark.analysis.text.JsonText;
import dev.ringmark.analysis.text.JsonValues;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.EventDefinition.Field;
import dev.ringmark.decoder.EventLevel;
import dev.ringmark.decoder.Loss;
import dev.ringmark.decoder.SpanPart;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Converts the events of one definition, or losses, to rows of one table. */
final class RowReader {
    /** What all readers of one thread share, since it is large. */
    record Buffers(FieldValues fields, JsonText json, Operations operations) {
        Buffers(EventCursor cursor) {
            this(new FieldValues(), new JsonText(), new Operations(cursor, List.of()));
        }
    }

    private final StoredTable table;
    private final Buffers buffers;
    private final ColumnSource[] sources;
    private final int @Nullable [] fieldColumns;
    private final int @Nullable [] contextColumns;
    private final boolean rowIsSpan;
    private final @Nullable String level;
    private final @Nullable String phase;
    private boolean complete = true;

    /** With a null definition it reads losses. */
    RowReader(StoredTable table, @Nullable EventDefinition definition, Buffers buffers) {
        this.table = table;
        this.buffers = buffers;
        sources = table.columns().stream().map(Column::source).toArray(ColumnSource[]::new);
        SpanPart part = definition == null ? null : definition.spanPart();
        EventLevel given = definition == null ? null : definition.level();
        fieldColumns = definition == null ? null : place(definition.fields(), ColumnSource.ONE_FIELD);
        contextColumns = definition == null ? null : place(definition.context(), ColumnSource.ONE_CONTEXT_FIELD);
        rowIsSpan = part != null && table.table().kind() != Table.Kind.EVENTS;
        level = given == null ? null : given.name().toLowerCase(Locale.ROOT);
        phase = part == null ? null : part.name().toLowerCase(Locale.ROOT);
    }

    StoredTable table() {
        return table;
    }

    /** False if a loaded column cannot hold its field, since the definition came after the table was made. */
    boolean isComplete() {
        return complete;
    }

    /** The row is reused, so it is valid only until the table's next row. */
    Row readEvent(EventCursor event) {
        Row row = table.emptyRow();
        for (int i = 0; i < sources.length; i++) {
            read(event, row, i);
        }
        readFields(event, row);
        if (contextColumns != null) {
            event.visitContext(buffers.fields().into(row, contextColumns, table.storages()));
        }
        return row;
    }

    /** Adds what an end of this reader's definition says to the row of its beginning. */
    void readEnd(EventCursor end, Row beginning) {
        for (int i = 0; i < sources.length; i++) {
            if (sources[i].isKnownAtEnd()
                    || sources[i] == ColumnSource.FIELDS
                    || sources[i] == ColumnSource.OPERATION) {
                read(end, beginning, i);
            }
        }
        readFields(end, beginning);
    }

    Row readLoss(EventCursor cursor, Loss loss) {
        Row row = table.emptyRow();
        for (int i = 0; i < sources.length; i++) {
            switch (sources[i]) {
                case TIME -> setTime(row, i, loss.toNs());
                case SINCE -> setTime(row, i, loss.fromNs());
                case EVENTS -> row.setInteger(i, loss.events());
                case PACKETS -> row.setInteger(i, loss.packets());
                case CAUSE -> row.setText(i, loss.cause());
                case SKIPPED -> row.setInteger(i, loss.skipped() ? 1 : 0);
                default -> read(cursor, row, i);
            }
        }
        return row;
    }

    private void readFields(EventCursor event, Row row) {
        if (fieldColumns != null) {
            event.visitFields(buffers.fields().into(row, fieldColumns, table.storages()));
        }
    }

    private void read(EventCursor event, Row row, int i) {
        switch (sources[i]) {
            case TIME -> setTime(row, i, rowIsSpan ? event.timeNs() - event.spanDurationNs() : event.timeNs());
            case NAME -> row.setText(i, event.definition().name());
            case LEVEL -> row.setText(i, level);
            case HOST -> row.setText(i, unlessEmpty(event.process().host()));
            case SERVICE -> row.setText(i, unlessEmpty(event.process().service()));
            case PID -> setIfKnown(row, i, event.process().pid());
            case THREAD -> row.setText(i, unlessEmpty(event.threadName()));
            case TID -> setIfKnown(row, i, event.threadId());
            case CPU -> setIfKnown(row, i, event.cpu());
            case TRACE_ID -> row.setText(i, Labels.traceId(event.traceIdHigh(), event.traceIdLow()));
            case SPAN_PHASE -> row.setText(i, phase);
            case SPAN_ID -> row.setText(i, phase == null ? null : Labels.spanId(event.spanId()));
            case OPERATION -> row.addWords(i, buffers.operations().of(event).label());
            case END_TIME, DURATION_NS, FAILURE -> readOutcome(event, row, i);
            case FIELDS, CONTEXT -> readObject(event, row, i);
            case STACK -> readStack(event.stack(), row, i);
            default -> {}
        }
    }

    private void readOutcome(EventCursor event, Row row, int i) {
        if (phase == null || event.definition().spanPart() == SpanPart.BEGIN) {
            return;
        }
        if (sources[i] == ColumnSource.END_TIME) {
            setTime(row, i, event.timeNs());
        } else if (sources[i] == ColumnSource.DURATION_NS) {
            row.setInteger(i, event.spanDurationNs());
        } else if (event.spanFailed()) {
            FieldValues failure = buffers.fields().into(row, new int[] {i}, table.storages());
            failure.name("failure");
            event.visitSpanFailure(failure);
        }
    }

    private void readObject(EventCursor event, Row row, int i) {
        boolean context = sources[i] == ColumnSource.CONTEXT;
        EventDefinition definition = event.definition();
        boolean unknown =
                rowIsSpan && definition.spanPart() == SpanPart.END && (context || definition.resultFields() == 0);
        if (unknown || (context && definition.context().isEmpty())) {
            return;
        }
        JsonValues json = buffers.json().values();
        json.beginStruct();
        if (context) {
            event.visitContext(json);
        } else {
            event.visitFields(json);
        }
        json.endStruct();
        row.addMembers(i, buffers.json().take());
    }

    private void readStack(@Nullable List<String> frames, Row row, int i) {
        if (frames != null) {
            JsonValues json = buffers.json().values();
            json.beginArray();
            frames.forEach(json::label);
            json.endArray(0);
            row.setBytes(i, buffers.json().take());
        }
    }

    /** The column of each field, or null if none of them is loaded. */
    private int @Nullable [] place(List<Field> fields, ColumnSource source) {
        Map<String, Integer> byKey = new HashMap<>();
        for (int i = 0; i < sources.length; i++) {
            if (sources[i] == source) {
                byKey.put(table.columns().get(i).fieldKey(), i);
            }
        }
        List<String> keys = Column.keys(fields);
        int[] columns = new int[fields.size()];
        for (int i = 0; i < columns.length; i++) {
            columns[i] = byKey.getOrDefault(keys.get(i), FieldValues.NOWHERE);
            if (columns[i] == FieldValues.NOWHERE) {
                columns[i] = byKey.getOrDefault(Column.typedKey(keys.get(i), fields.get(i)), FieldValues.NOWHERE);
            } else {
                ColumnType type = table.columns().get(columns[i]).type();
                complete &=
                        type.widen(ColumnType.of(fields.get(i).type())).sql().equals(type.sql());
            }
        }
        return Arrays.stream(columns).allMatch(column -> column == FieldValues.NOWHERE) ? null : columns;
    }

    private static void setTime(Row row, int column, long epochNs) {
        row.setInteger(column, FieldValues.clampTime(epochNs));
    }

    private static void setIfKnown(Row row, int column, long id) {
        if (id != EventCursor.UNKNOWN) {
            row.setInteger(column, id);
        }
    }

    private static @Nullable String unlessEmpty(@Nullable String text) {
        return text == null || text.isEmpty() ? null : text;
    }
}

package dev.ringmark.analysis.sql;

import dev.ringmark.analysis.ByIndex;
import dev.ringmark.analysis.MissingEvents;
import dev.ringmark.analysis.sql.Table.Kind;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.Loss;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Fills tables in one pass over a cursor. */
final class Loader {
    /**
     * Where the events of one definition go.
     *
     * @param asEvents the tables that have a row for each
     * @param asSpans those that have one for each span
     * @param mismatch whether the event's own table lacks it
     */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Route(RowReader[] asEvents, List<RowReader> asSpans, boolean mismatch) {}

    private final Map<Kind, StoredTable> fixed = new EnumMap<>(Kind.class);
    private final Map<String, StoredTable> byEvent = new HashMap<>();
    private final RowReader.Buffers buffers;
    private final SpanRows spans = new SpanRows();
    private final MissingEvents missing = new MissingEvents();
    private final int knownDefinitions;
    private final ByIndex<EventDefinition, Route> routes = new ByIndex<>(this::newRoute);
    private long mismatches;

    private Loader(List<StoredTable> tables, EventCursor cursor) {
        knownDefinitions = cursor.definitions().size();
        buffers = new RowReader.Buffers(cursor);
        for (StoredTable table : tables) {
            if (table.table().kind() == Kind.ONE_EVENT) {
                byEvent.put(table.table().event(), table);
            } else {
                fixed.put(table.table().kind(), table);
            }
        }
    }

    /** Returns messages for the user about what the tables lack. They are not escaped. */
    static List<String> load(EventCursor cursor, List<StoredTable> tables) throws SqlFailure {
        Loader loader = new Loader(tables, cursor);
        try {
            loader.read(cursor);
            for (StoredTable table : tables) {
                table.finish();
            }
        } catch (IOException e) {
            throw new SqlFailure("cannot write temporary files: " + e.getMessage()
                    + "; set TMPDIR to a place with more room, or select fewer events");
        } catch (SQLException e) {
            throw new SqlFailure(e);
        }
        List<String> notes = new ArrayList<>(loader.missing.summaries());
        if (loader.mismatches > 0) {
            notes.add(
                    Labels.events(loader.mismatches) + " were defined only while the trace was read, so that their own"
                            + " tables may lack them or their fields; run the command again");
        }
        return notes;
    }

    private void read(EventCursor cursor) throws IOException {
        StoredTable lossTable = fixed.get(Kind.LOSSES);
        RowReader losses = lossTable == null ? null : new RowReader(lossTable, null, buffers);
        while (cursor.next()) {
            Loss loss = cursor.loss();
            if (loss == null) {
                add(cursor);
            } else {
                missing.add(loss);
                if (losses != null) {
                    losses.table().append(losses.readLoss(cursor, loss));
                }
            }
        }
        spans.finish();
    }

    private void add(EventCursor event) throws IOException {
        Route route = routes.get(event.definition().index(), event.definition());
        for (RowReader reader : route.asEvents()) {
            reader.table().append(reader.readEvent(event));
        }
        if (!route.asSpans().isEmpty()) {
            spans.add(event, route.asSpans());
        }
        if (route.mismatch()) {
            mismatches++;
        }
    }

    private Route newRoute(EventDefinition definition) {
        List<RowReader> asEvents = new ArrayList<>();
        List<RowReader> asSpans = new ArrayList<>();
        boolean span = definition.spanPart() != null;
        addReader(fixed.get(Kind.EVENTS), definition, asEvents);
        addReader(span ? fixed.get(Kind.SPANS) : null, definition, asSpans);
        addReader(byEvent.get(definition.name()), definition, span ? asSpans : asEvents);
        return new Route(asEvents.toArray(new RowReader[0]), asSpans, definition.index() >= knownDefinitions);
    }

    private void addReader(@Nullable StoredTable table, EventDefinition definition, List<RowReader> readers) {
        if (table != null) {
            RowReader reader = new RowReader(table, definition, buffers);
            if (reader.isComplete()) {
                readers.add(reader);
            }
        }
    }
}

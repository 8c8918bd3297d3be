package dev.ringmark.analysis.sql;

import dev.ringmark.analysis.spans.SpanPairs;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.SpanPart;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes one row for each span. Most are paired in memory. What does not fit there, or comes out of order, is left to the
 * database, so the result is exact however many spans are open.
 */
final class SpanRows {
    private static final long MAX_HELD_BYTES = 32 << 20;

    /** A beginning, with a row for each of its readers. It has none if they went to the database at once. */
    private record Held(long id, List<RowReader> readers, List<Row> rows, long bytes) {}

    private final SpanPairs<Held> pairs = new SpanPairs<>(new Pairing());
    private List<RowReader> readers = List.of();
    private long heldBytes;

    /** Takes a part of a span, with a reader for each table that has a row for it. */
    void add(EventCursor event, List<RowReader> itsReaders) throws IOException {
        readers = itsReaders;
        try {
            pairs.add(event);
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    /** Writes the spans that never ended. */
    void finish() throws IOException {
        for (Held beginning : pairs.inFlight()) {
            writeHalves(beginning);
        }
    }

    private static void writeHalves(Held beginning) throws IOException {
        for (int i = 0; i < beginning.rows().size(); i++) {
            beginning.readers().get(i).table().appendHalf(beginning.rows().get(i), beginning.id(), false);
        }
    }

    private final class Pairing implements SpanPairs.Listener<Held> {
        @Override
        public Held began(EventCursor beginning) {
            if (heldBytes > MAX_HELD_BYTES) {
                writeAlone(beginning);
                return new Held(beginning.spanId(), readers, List.of(), 0);
            }
            Row[] rows = new Row[readers.size()];
            long bytes = 0;
            for (int i = 0; i < rows.length; i++) {
                rows[i] = readers.get(i).readEvent(beginning).copy();
                bytes += rows[i].heapBytes();
            }
            heldBytes += bytes;
            return new Held(beginning.spanId(), readers, List.of(rows), bytes);
        }

        @Override
        public void finished(EventCursor end, @Nullable Held beginning) {
            if (beginning == null || beginning.rows().isEmpty()) {
                writeAlone(end);
                return;
            }
            heldBytes -= beginning.bytes();
            try {
                for (int i = 0; i < beginning.rows().size(); i++) {
                    StoredTable table = beginning.readers().get(i).table();
                    // Only the end's reader knows the columns of the result.
                    for (RowReader reader : readers) {
                        if (reader.table().equals(table)) {
                            reader.readEnd(end, beginning.rows().get(i));
                        }
                    }
                    table.append(beginning.rows().get(i));
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public void beganLate(EventCursor beginning) {
            writeAlone(beginning);
        }

        @Override
        public void forgot(Held beginning) {
            heldBytes -= beginning.bytes();
            try {
                writeHalves(beginning);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        private void writeAlone(EventCursor event) {
            SpanPart part = event.definition().spanPart();
            try {
                for (RowReader reader : readers) {
                    if (part == SpanPart.WHOLE) {
                        reader.table().append(reader.readEvent(event));
                    } else {
                        reader.table().appendHalf(reader.readEvent(event), event.spanId(), part == SpanPart.END);
                    }
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}

package dev.ringmark.decoder.streams;

import dev.ringmark.decoder.files.StreamFile;
import dev.ringmark.decoder.files.TraceFinder.TraceFiles;
import dev.ringmark.decoder.layout.TraceLayout;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** One stream of another tracer, which may run through several files and directories with one count of its losses. */
final class SplitStream {
    private record Piece(StoredTrace trace, int index, StreamStart start) implements Comparable<Piece> {
        @Override
        public int compareTo(Piece other) {
            int byTime = Long.compare(start.beginNs(), other.start.beginNs());
            return byTime != 0 ? byTime : Long.compare(start.sequence(), other.start.sequence());
        }
    }

    final long rank;

    private final PriorityQueue<Piece> unread = new PriorityQueue<>(1);
    private StreamPosition place = new StreamPosition(false);

    SplitStream(long rank) {
        this.rank = rank;
    }

    void add(StoredTrace trace, int index, StreamStart start) {
        unread.add(new Piece(trace, index, start));
    }

    /** No event or loss is earlier, unless the stream's time goes back. */
    long beginNs() {
        return unread.element().start().beginNs();
    }

    /** Like {@link #resume}, for the first reader. */
    @Nullable
    StreamReader start(DecodingContext decoding) {
        boolean selectsTimes = decoding.fromNs != Long.MIN_VALUE || decoding.toNs != Long.MAX_VALUE;
        place.mayGoBack = selectsTimes && !isInTimeOrder(decoding);
        // A file without a whole packet has no begin time, but is still opened to report its damage.
        boolean pastRange = !place.mayGoBack && beginNs() > decoding.toNs && beginNs() != Long.MAX_VALUE;
        return pastRange ? null : resume(decoding);
    }

    /** A reader that is at the next event or loss, or null if none is left. The previous reader must have ended. */
    @Nullable
    StreamReader resume(DecodingContext decoding) {
        while (!unread.isEmpty() && !place.pastRange) {
            Piece piece = unread.remove();
            TraceLayout layout = piece.trace().layout(decoding, decoding.damage);
            if (layout != null) {
                TraceFiles files = piece.trace().files();
                StreamFile file = files.stream(piece.index());
                place.enterFile();
                if (!place.mayGoBack) {
                    place = new PacketSearch(decoding, file, layout).placeBefore(decoding.fromNs, place);
                }
                decoding.expect(files.streams());
                StreamReader reader = decoding.read(file, layout, place, rank, decoding.damage);
                if (reader.advance()) {
                    return reader;
                }
            }
        }
        return null;
    }

    private boolean isInTimeOrder(DecodingContext decoding) {
        for (Piece piece : unread) {
            TraceLayout layout = piece.trace().layout(decoding, reportedInItsTurn -> {});
            StreamFile file = piece.trace().files().stream(piece.index());
            if (layout != null && !new PacketSearch(decoding, file, layout).isInTimeOrder()) {
                return false;
            }
        }
        return true;
    }
}

package dev.ringmark.decoder;

import dev.ringmark.decoder.files.TraceFinder.StreamFile;
import dev.ringmark.decoder.layout.TraceLayout;
import dev.ringmark.decoder.streams.DecodingContext;
import dev.ringmark.decoder.streams.PacketSearch;
import dev.ringmark.decoder.streams.StoredTrace;
import dev.ringmark.decoder.streams.StreamPosition;
import dev.ringmark.decoder.streams.StreamReader;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The times from one to another, both included, in nanoseconds since 1970. */
public record TimeRange(long fromNs, long toNs) {
    /** From the first event of the traces to the last, or null if they have none. Only their ends are decoded. */
    static @Nullable TimeRange of(List<StoredTrace> traces, DecodingContext decoding) {
        long firstNs = Long.MAX_VALUE;
        long lastNs = Long.MIN_VALUE;
        for (StoredTrace trace : traces) {
            TraceLayout layout = trace.layout(decoding, reportedInItsTurn -> {});
            for (int i = 0; layout != null && i < trace.files().streams(); i++) {
                StreamFile file = trace.files().stream(i);
                StreamReader head = decoding.peekReader(file, layout, new StreamPosition(false));
                if (nextEvent(head)) {
                    firstNs = Math.min(firstNs, head.timeNs());
                    lastNs = Math.max(lastNs, head.timeNs());
                    head.packets.close();
                    lastNs = Math.max(lastNs, lastTimeNs(file, layout, decoding));
                }
            }
        }
        return firstNs <= lastNs ? new TimeRange(firstNs, lastNs) : null;
    }

    private static long lastTimeNs(StreamFile file, TraceLayout layout, DecodingContext decoding) {
        StreamPosition place =
                new PacketSearch(decoding, file, layout).placeBefore(Long.MAX_VALUE, new StreamPosition(false));
        StreamReader tail = decoding.peekReader(file, layout, place);
        long lastNs = Long.MIN_VALUE;
        while (nextEvent(tail)) {
            lastNs = Math.max(lastNs, tail.timeNs());
        }
        return lastNs;
    }

    private static boolean nextEvent(StreamReader stream) {
        while (stream.advance()) {
            if (stream.loss() == null && stream.take()) {
                return true;
            }
        }
        return false;
    }
}

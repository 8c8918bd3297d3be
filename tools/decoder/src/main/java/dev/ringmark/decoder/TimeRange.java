package dev.ringmark.decoder;

import dev.ringmark.decoder.files.StreamFile;
import dev.ringmark.decoder.layout.TraceLayout;
import dev.ringmark.decoder.streams.DecodingContext;
import dev.ringmark.decoder.streams.PacketSearch;
import dev.ringmark.decoder.streams.StoredTrace;
import dev.ringmark.decoder.streams.StreamPosition;
import dev.ringmark.decoder.streams.StreamReader;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.jspecify.annotations.Nullable;

/** The times from one to another, both included, in nanoseconds since 1970. */
public record TimeRange(long fromNs, long toNs) {
    /**
     * From the earliest event of the traces to the latest, or null if they have none. Of a stream that is in time order
     * only the ends are decoded.
     */
    static @Nullable TimeRange of(List<StoredTrace> traces, DecodingContext decoding) {
        LongSummaryStatistics timesNs = new LongSummaryStatistics();
        for (StoredTrace trace : traces) {
            TraceLayout layout = trace.layout(decoding, reportedInItsTurn -> {});
            for (int i = 0; layout != null && i < trace.files().streams(); i++) {
                addEnds(trace.files().stream(i), layout, decoding, timesNs);
            }
        }
        return timesNs.getCount() > 0 ? new TimeRange(timesNs.getMin(), timesNs.getMax()) : null;
    }

    private static void addEnds(
            StreamFile file, TraceLayout layout, DecodingContext decoding, LongSummaryStatistics timesNs) {
        StreamReader events = decoding.peekReader(file, layout, new StreamPosition(false));
        if (!events.takeNextEvent()) {
            return;
        }
        timesNs.accept(events.timeNs());
        PacketSearch search = new PacketSearch(decoding, file, layout);
        if (search.isInTimeOrder()) {
            events.packets.close();
            events = decoding.peekReader(file, layout, search.placeBefore(Long.MAX_VALUE, new StreamPosition(false)));
        }
        while (events.takeNextEvent()) {
            timesNs.accept(events.timeNs());
        }
    }
}

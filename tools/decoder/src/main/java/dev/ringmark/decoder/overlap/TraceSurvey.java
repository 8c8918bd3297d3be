package dev.ringmark.decoder.overlap;

import dev.ringmark.decoder.Loss;
import dev.ringmark.decoder.files.StreamFile;
import dev.ringmark.decoder.layout.TraceLayout;
import dev.ringmark.decoder.streams.DecodingContext;
import dev.ringmark.decoder.streams.PacketReader;
import dev.ringmark.decoder.streams.PacketSearch;
import dev.ringmark.decoder.streams.StreamPosition;
import dev.ringmark.decoder.streams.StreamReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads what a Ringmark trace's streams hold, apart from the cursor and its selection. It reports no damage. */
record TraceSurvey(DecodingContext decoding, TraceLayout layout, List<StreamFile> streams) {
    /** How many events a stream has, and how many of those are in some ranges. */
    record Count(long events, long held) {}

    /** Decodes only the stream's ends. Null if it has no event. */
    @Nullable
    EventRange rangeOf(StreamFile file) {
        StreamReader head = read(file, new StreamPosition(false));
        if (!head.takeNextEvent()) {
            return null;
        }
        long ring = head.packets.streamInstance();
        long firstCycles = head.timeCycles();
        Set<Long> threads = new HashSet<>();
        boolean more = true;
        while (more && head.timeCycles() == firstCycles) {
            threads.add(head.content.threadId());
            more = head.takeNextEvent();
        }
        RangeEnd first = new RangeEnd(firstCycles, Set.copyOf(threads), false);
        if (!more) {
            return new EventRange(ring, first, first);
        }
        head.packets.close();
        RangeEnd last = lastOf(file, Long.MAX_VALUE);
        return last == null || last.cycles() < firstCycles ? null : new EventRange(ring, first, last);
    }

    Count count(StreamFile file, List<EventRange> ranges) {
        RangeScan scan = new RangeScan(ranges);
        StreamReader stream = read(file, new StreamPosition(false));
        long events = 0;
        long held = 0;
        while (stream.takeNextEvent()) {
            held += scan.holds(stream.timeCycles(), stream.content.threadId()) ? 1 : 0;
            events += scan.isPastAll() ? 1 + stream.skipAlike() : 1;
        }
        return new Count(events, held);
    }

    List<LossRange> losses() {
        List<LossRange> losses = new ArrayList<>();
        for (StreamFile file : streams) {
            PacketReader packets = decoding.peekPackets(file, layout, new StreamPosition(false));
            while (packets.next() && packets.layout().onlyCounts) {
                Loss loss = packets.loss();
                if (loss != null) {
                    losses.add(LossRange.of(loss, packets.layout().clock.toEpochNs(0)));
                }
            }
            packets.close();
        }
        return losses;
    }

    long bytes() {
        return streams.stream().mapToLong(StreamFile::bytes).sum();
    }

    /** The end of the events from the last packet on that begins before that time. */
    private @Nullable RangeEnd lastOf(StreamFile file, long beforeNs) {
        StreamPosition place =
                new PacketSearch(decoding, file, layout).placeBefore(beforeNs, new StreamPosition(false));
        boolean fromStart = place.nextStart == 0;
        PacketReader packet = decoding.peekPackets(file, layout, place.copy());
        long beginCycles = packet.next() ? packet.beginCycles() : Long.MIN_VALUE;
        long beginNs = packet.beginNs();
        packet.close();
        StreamReader tail = read(file, place);
        long lastCycles = Long.MIN_VALUE;
        List<Long> threads = new ArrayList<>();
        while (tail.takeNextEvent()) {
            if (tail.timeCycles() != lastCycles) {
                lastCycles = tail.timeCycles();
                threads.clear();
            }
            threads.add(tail.content.threadId());
        }
        // The packet before has the last events if this one is damaged, and may have some of the same time.
        if (lastCycles <= beginCycles && !fromStart && beginNs < beforeNs) {
            return lastOf(file, beforeNs == Long.MAX_VALUE ? beginNs : Long.MIN_VALUE);
        }
        return threads.isEmpty() ? null : new RangeEnd(lastCycles, Set.copyOf(threads), false);
    }

    private StreamReader read(StreamFile file, StreamPosition from) {
        return decoding.read(file, layout, from);
    }
}

package dev.ringmark.decoder.streams;

import dev.ringmark.decoder.files.StreamFile;
import dev.ringmark.decoder.layout.TraceLayout;
import org.jspecify.annotations.Nullable;

/**
 * What the first packet of a stream file says.
 *
 * @param beginNs the beginning of its first packet; like {@code firstNs}, {@code Long.MAX_VALUE} if there is none
 * @param firstNs the time of its first event or loss
 * @param identity what the files of one stream share, or null if the file must stand alone
 */
record StreamStart(
        long beginNs, long firstNs, long sequence, @Nullable String identity, boolean countsUnwritten) {
    static StreamStart of(StreamFile file, TraceLayout layout, DecodingContext decoding) {
        long beginNs = Long.MAX_VALUE;
        long sequence = 0;
        String identity = null;
        boolean countsUnwritten = false;
        PacketReader packets = decoding.peekPackets(file, layout, new StreamPosition(false));
        if (packets.next()) {
            beginNs = packets.beginNs();
            sequence = packets.place.nextSequence;
            identity = identityOf(packets);
            countsUnwritten = packets.countsUnwritten();
        }
        packets.close();
        StreamReader events = decoding.peekReader(file, layout, new StreamPosition(false));
        long firstNs = Long.MAX_VALUE;
        if (events.advance()) {
            firstNs = events.timeNs();
            events.packets.close();
        }
        return new StreamStart(Math.min(beginNs, firstNs), firstNs, sequence, identity, countsUnwritten);
    }

    /** Tracers other than LTTng may compile a uuid into a program, so that every run has the same one. */
    private static @Nullable String identityOf(PacketReader packets) {
        TraceLayout trace = packets.trace;
        if (trace.ringmark || trace.streamInstance == null || packets.layout().beginTime == null) {
            return null;
        }
        Object whole = trace.lttng && trace.uid != null
                ? trace.uid
                : packets.file.path().getParent();
        return packets.layout().id + "/" + packets.streamInstance() + "/" + whole;
    }
}

package dev.ringmark.decoder.streams;

import dev.ringmark.decoder.fields.IntegerReader;
import dev.ringmark.decoder.files.StreamFile;
import dev.ringmark.decoder.layout.TraceLayout;

/** Finds a time in a stream file without decoding its events. */
public final class PacketSearch {
    /** A few of Ringmark's largest packets. Within this distance a linear scan beats a binary search. */
    private static final long NEAR_BITS = (256L << 10) * Byte.SIZE;

    private final DecodingContext decoding;
    private final StreamFile file;
    private final TraceLayout layout;

    public PacketSearch(DecodingContext decoding, StreamFile file, TraceLayout layout) {
        this.decoding = decoding;
        this.file = file;
        this.layout = layout;
    }

    /**
     * The position before the last packet with events that begins before that time, or {@code from} if there is none.
     * It uses only begin times, since tracers are known to write events after a packet's end time.
     */
    public StreamPosition placeBefore(long timeNs, StreamPosition from) {
        if (timeNs == Long.MIN_VALUE) {
            return from;
        }
        StreamPosition found = from;
        StreamPosition place = from.copy();
        place.nextStart = halveTowards(timeNs);
        PacketReader packets = decoding.peekPackets(file, layout, place);
        for (StreamPosition before = place.copy();
                packets.next() && beginsBefore(packets, timeNs);
                before = place.copy()) {
            found = packets.hasEvents() ? before : found;
        }
        packets.close();
        return found;
    }

    /**
     * Whether time is known not to go back in the file, which a search needs. Ringmark's and LTTng's clocks are
     * monotonic, and for LTTng the packets' headers are checked too. Another tracer's may step at any event.
     */
    public boolean isInTimeOrder() {
        if (!layout.lttng) {
            return layout.ringmark;
        }
        PacketReader packets = decoding.peekPackets(file, layout, new StreamPosition(false));
        boolean inOrder = true;
        for (long previousNs = Long.MIN_VALUE; inOrder && packets.next(); previousNs = packets.beginNs()) {
            inOrder = packets.beginNs() >= previousNs;
        }
        packets.close();
        return inOrder;
    }

    /** A binary search. Without a uuid to check, a match found by searching may not be a real packet. */
    private long halveTowards(long timeNs) {
        long low = 0;
        long high = layout.uuid == null || layout.uuidFields.isEmpty() ? 0 : file.bytes() * Byte.SIZE;
        while (high - low > NEAR_BITS) {
            long middle = ((low + high) >>> 1) & -Byte.SIZE;
            StreamPosition place = new StreamPosition(false);
            place.nextStart = middle;
            place.needsResync = true;
            PacketReader packets = decoding.peekPackets(file, layout, place);
            if (packets.next() && packets.hasEvents() && beginsBefore(packets, timeNs)) {
                low = packets.start();
            } else {
                high = middle;
            }
            packets.close();
        }
        return low;
    }

    /** In CTF 1.8, a begin time of fewer than 64 bits is known only to a reader that has seen every event before it. */
    private static boolean beginsBefore(PacketReader packets, long timeNs) {
        IntegerReader begin = IntegerReader.present(packets.layout().beginTime, packets.state);
        return begin != null && (begin.bits == Long.SIZE || packets.trace.ctf2) && packets.beginNs() < timeNs;
    }
}

package dev.ringmark.decoder.streams;

import dev.ringmark.decoder.Damage;
import dev.ringmark.decoder.Loss;
import dev.ringmark.decoder.ValueVisitor;
import dev.ringmark.decoder.fields.CompactHeader;
import dev.ringmark.decoder.fields.DecodeState;
import dev.ringmark.decoder.fields.FieldReader;
import dev.ringmark.decoder.fields.IntegerReader;
import dev.ringmark.decoder.fields.StructReader;
import dev.ringmark.decoder.files.BitInput;
import dev.ringmark.decoder.files.StreamException;
import dev.ringmark.decoder.files.StreamException.Kind;
import dev.ringmark.decoder.files.StreamFile;
import dev.ringmark.decoder.layout.StreamLayout;
import dev.ringmark.decoder.layout.TraceLayout;
import dev.ringmark.format.LossCause;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Steps through the whole packets of one stream, and past whatever lies between them. */
public final class PacketReader implements PacketView {
    private static final String CUT_OFF = "the packet is cut off by the end of the file";

    /** A copy of the header and context is kept for each open stream. */
    private static final int MAX_PREFIX_BITS = (64 << 10) * Byte.SIZE;

    public final TraceLayout trace;
    final DecodeState state;
    public final StreamPosition place;
    public final StreamFile file;

    private final BitInput input;
    private final Consumer<Damage> damage;
    private final long fileBits;
    private final BitInput prefix;
    private final PacketCounters counters;

    private @Nullable DecodeState prefixState;
    private @Nullable StreamLayout layout;
    private @Nullable PacketCopy copy;
    private boolean stopped;
    private long start;
    private long beginNs = Long.MIN_VALUE;
    private long beginCycles;
    private long lossFromCycles;
    private long streamInstance;
    private @Nullable Loss loss;

    PacketReader(TraceLayout trace, DecodeState state, StreamPosition place, Consumer<Damage> damage) {
        this.file = state.input.file();
        this.place = place;
        this.trace = trace;
        this.state = state;
        this.input = state.input;
        this.damage = damage;
        fileBits = file.bytes() * Byte.SIZE;
        prefix = input.newCopy();
        counters = new PacketCounters(trace.ringmark, state, place, problem -> report(start, problem));
    }

    /** Moves the input to the first event of the next whole packet, and limits it to that packet's content. */
    public boolean next() {
        while (!stopped && place.nextStart < fileBits) {
            try {
                place.nextStart = place.needsResync ? findMagic(place.nextStart) : place.nextStart;
                if (place.nextStart < fileBits && open(place.nextStart)) {
                    return true;
                }
            } catch (StreamException e) {
                passOver(e);
            }
        }
        return false;
    }

    /** Abandons the rest of the stream. */
    void stop() {
        stopped = true;
    }

    @Override
    public StreamLayout layout() {
        return Objects.requireNonNull(layout);
    }

    public long beginNs() {
        return beginNs;
    }

    public long beginCycles() {
        return beginCycles;
    }

    /** The packet's offset in the file, in bits. */
    public long start() {
        return start;
    }

    /** The packet's {@code stream_instance_id}, or 0. For Ringmark's events it is their ring. */
    public long streamInstance() {
        return streamInstance;
    }

    /** Whether its events' time stamps are wide enough that a real one is almost never zero. */
    boolean isStamped() {
        CompactHeader header = layout().compactHeader;
        return header != null && header.bits >= Integer.SIZE && beginCycles != 0;
    }

    /** Whether any are left. */
    boolean hasEvents() {
        return input.remaining() > 0;
    }

    /** Moves past all whole packets without decoding their events, and closes. */
    public void skipAll() {
        while (next()) {
            // Each packet updates the totals in the stream's position.
        }
        close();
    }

    public void close() {
        input.close();
    }

    /** A state at the start of a copy of the packet's header and context, whose positions count from 0. */
    public DecodeState prefix() {
        if (prefixState == null) {
            prefixState = new DecodeState(prefix, trace.slotCount);
        }
        prefix.seek(0);
        prefixState.emptyElements = 0;
        return prefixState;
    }

    /** Stays the same until the next packet, and is valid afterwards. */
    PacketCopy copy() {
        if (copy == null) {
            BitInput atStart = prefix().input;
            byte[] bytes = layout().customPacketFields == null
                    ? new byte[0]
                    : atStart.window().clone();
            copy = new PacketCopy(trace, layout(), bytes, atStart.remaining());
        }
        return copy;
    }

    @Override
    public void visitCustomFields(ValueVisitor visitor) {
        StructReader custom = layout().customPacketFields;
        if (custom != null) {
            DecodeState atStart = prefix();
            trace.header.scan(atStart);
            custom.visitMembers(atStart, visitor);
        }
    }

    /** The start of the loss's range on the stream's own clock. */
    long lossFromCycles() {
        return lossFromCycles;
    }

    /** What was lost since the previous packet. */
    @Nullable
    public Loss loss() {
        return loss;
    }

    /** All that a stream of Ringmark's losses has counted up to this packet, as one loss. Null if that is nothing. */
    public @Nullable Loss lossSoFar() {
        StreamLayout last = layout;
        return last == null || !last.onlyCounts || place.lostSoFar <= 0
                ? null
                : new Loss(place.lostSoFar, 0, counters.causeIn(last), place.endNs, place.endNs, last.countsSkips);
    }

    void report(long position, String problem) {
        damage.accept(new Damage(file.path(), position / Byte.SIZE, problem));
    }

    private void passOver(StreamException e) {
        boolean cutOff = e.kind() == Kind.OVERRUN;
        if (e.kind() == Kind.FILE_FAILED) {
            report(place.nextStart, e.problem());
            stop();
        } else if (cutOff && (place.growing || (!place.needsResync && hasGrown()))) {
            stop();
        } else {
            if (!place.needsResync) {
                report(place.nextStart, file.explain(cutOff ? CUT_OFF : e.problem()));
            }
            place.needsResync = true;
            place.nextStart = trace.startsWithMagic() ? place.nextStart + Byte.SIZE : fileBits;
        }
    }

    /** Returns false for a packet that was already read from an earlier file of the stream. */
    private boolean open(long at) {
        input.startPacket(at);
        long previousCycles = state.clockCycles;
        try {
            state.emptyElements = 0;
            // In CTF 2 the clock does not carry over from packet to packet.
            state.clockCycles = trace.ctf2 ? 0 : previousCycles;
            StreamLayout found = trace.readPacketHeader(state);
            found.packetContext.scan(state);
            long contentEnd = at + checkedContentBits(found, at);
            if (input.position() - at > MAX_PREFIX_BITS) {
                throw new StreamException("a packet's header and context are larger than the limit of 64 KiB");
            }
            input.copyPacketStart(prefix);
            boolean fresh = !isRepeated(found);
            if (fresh) {
                accept(found, at, contentEnd > input.position());
            }
            place.needsResync = false;
            place.nextStart = at + packetBits(found, at);
            input.limit(fresh && !found.onlyCounts ? contentEnd : input.position());
            return fresh;
        } catch (StreamException e) {
            state.clockCycles = previousCycles;
            throw e;
        }
    }

    private long checkedContentBits(StreamLayout found, long at) {
        long packetBits = packetBits(found, at);
        long contentBits = valueOr(found.contentBits, packetBits);
        if (packetBits <= 0
                || packetBits % Byte.SIZE != 0
                || contentBits > packetBits
                || contentBits < input.position() - at) {
            throw new StreamException("a packet of " + Long.toUnsignedString(packetBits) + " bits cannot have "
                    + Long.toUnsignedString(contentBits) + " bits of content");
        }
        if (packetBits > fileBits - at) {
            throw new StreamException(Kind.OVERRUN, CUT_OFF);
        }
        return contentBits;
    }

    private long packetBits(StreamLayout found, long at) {
        return valueOr(found.packetBits, FieldReader.alignUp(valueOr(found.contentBits, fileBits - at), Byte.SIZE));
    }

    private long valueOr(@Nullable IntegerReader field, long absent) {
        IntegerReader present = IntegerReader.present(field, state);
        return present == null ? absent : present.value(state);
    }

    /** LTTng's snapshots of one session repeat the packets that were still in its buffers. */
    private boolean isRepeated(StreamLayout found) {
        return trace.lttng
                && place.mayRepeat
                && place.counted
                && valueOr(found.sequence, Long.MAX_VALUE) < place.nextSequence
                && found.clock.toEpochNs(state.clockCycles) < place.endNs;
    }

    private void accept(StreamLayout found, long at, boolean hasContent) {
        long cycles = state.clockCycles;
        IntegerReader endTime = IntegerReader.present(found.endTime, state);
        long endCycles = endTime == null ? cycles : cycles + endTime.distance(cycles, endTime.value(state));
        long foundBeginNs = found.clock.toEpochNs(cycles);
        long endNs = found.clock.toEpochNs(endCycles);
        // Other tracers are known to get packet times wrong while their events are right.
        if (trace.ringmark && endNs < foundBeginNs) {
            throw new StreamException("the packet ends before it begins");
        }
        if (trace.ringmark && foundBeginNs < place.endNs) {
            report(at, "the packet begins before the previous one ends, so events may be out of order");
        }
        if (!trace.ringmark && found.beginTime != null && foundBeginNs < place.beginNs) {
            // The tracer has restarted, and so have its counters.
            place.counted = false;
            place.lostSoFar = 0;
            place.endNs = Long.MIN_VALUE;
        }
        layout = found;
        copy = null;
        streamInstance = valueOr(trace.streamInstance, 0);
        place.mayRepeat = false;
        place.beginNs = foundBeginNs;
        start = at;
        beginNs = foundBeginNs;
        beginCycles = cycles;
        boolean first = place.endNs == Long.MIN_VALUE;
        long fromNs = first ? beginNs : place.endNs;
        lossFromCycles = first ? cycles : place.endCycles;
        if (found.onlyCounts && hasContent && beginNs > fromNs) {
            // A packet with a loss event begins right after the last time without a loss.
            fromNs = beginNs - 1;
            lossFromCycles = cycles - 1;
        }
        place.endNs = Math.max(beginNs, endNs);
        place.endCycles = endNs < beginNs ? cycles : endCycles;
        long events = counters.countLostEvents(found, streamInstance);
        long packets = counters.countLostPackets(found);
        place.counted = true;
        loss = (events | packets) == 0
                ? null
                : new Loss(events, packets, counters.causeIn(found), fromNs, place.endNs, found.countsSkips);
    }

    /** Whether it is one of Ringmark's counts of the events in packets that could not be written. */
    boolean countsUnwritten() {
        return counters.causeIn(layout()).equals(LossCause.NOT_WRITTEN.label());
    }

    private long findMagic(long from) {
        for (long at = from; at + Integer.SIZE <= fileBits; at += Byte.SIZE) {
            input.startPacket(at);
            if (trace.readMagic(input)) {
                return at;
            }
        }
        return fileBits;
    }

    /** A file that has grown since it was found was read in the middle of a write, which is not damage. */
    private boolean hasGrown() {
        try {
            return Files.size(file.path()) > file.fileBytes();
        } catch (IOException e) {
            return false;
        }
    }
}

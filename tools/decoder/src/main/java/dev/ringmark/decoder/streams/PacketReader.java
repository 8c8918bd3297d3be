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
import dev.ringmark.decoder.files.TraceFinder.StreamFile;
import dev.ringmark.decoder.layout.StreamLayout;
import dev.ringmark.decoder.layout.TraceLayout;
import dev.ringmark.format.LossCause;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Steps through the whole packets of one stream, and past whatever lies between them. */
public final class PacketReader {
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

    private @Nullable DecodeState prefixState;
    private @Nullable StreamLayout layout;
    private boolean stopped;
    private long start;
    private long beginNs = Long.MIN_VALUE;
    private long beginCycles;
    private long lossFromCycles;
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
    }

    /** Moves the input to the first event of the next whole packet, and limits it to that packet's content. */
    boolean next() {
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

    public StreamLayout layout() {
        return Objects.requireNonNull(layout);
    }

    long beginNs() {
        return beginNs;
    }

    public long beginCycles() {
        return beginCycles;
    }

    /** The packet's offset in the file, in bits. */
    public long start() {
        return start;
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

    void visitCustomFields(ValueVisitor visitor) {
        StructReader custom = layout().customPacketFields;
        if (custom != null) {
            DecodeState copy = prefix();
            trace.header.scan(copy);
            custom.visitMembers(copy, visitor);
        }
    }

    /** The start of the loss's range on the stream's own clock. */
    public long lossFromCycles() {
        return lossFromCycles;
    }

    /** What was lost since the previous packet. */
    @Nullable
    Loss loss() {
        return loss;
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
                report(place.nextStart, cutOff ? CUT_OFF : e.problem());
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
            StreamLayout found = trace.readPacketHeader(state);
            found.packetContext.scan(state);
            long contentEnd = at + checkedContentBits(found, at);
            if (input.position() - at > MAX_PREFIX_BITS) {
                throw new StreamException("a packet's header and context are larger than the limit of 64 KiB");
            }
            input.copyPacketStart(prefix);
            boolean fresh = !isRepeated(found);
            if (fresh) {
                accept(found, at);
            }
            place.needsResync = false;
            place.nextStart = at + packetBits(found, at);
            input.limit(fresh ? contentEnd : input.position());
            return fresh;
        } catch (StreamException e) {
            state.clockCycles = previousCycles;
            throw e;
        }
    }

    private long checkedContentBits(StreamLayout found, long at) {
        long packetBits = packetBits(found, at);
        long contentBits = found.contentBits == null ? packetBits : found.contentBits.value(state);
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
        if (found.packetBits != null) {
            return found.packetBits.value(state);
        }
        return found.contentBits == null
                ? fileBits - at
                : FieldReader.alignUp(found.contentBits.value(state), Byte.SIZE);
    }

    /** LTTng's snapshots of one session repeat the packets that were still in its buffers. */
    private boolean isRepeated(StreamLayout found) {
        return trace.lttng
                && place.counted
                && found.sequence != null
                && found.sequence.value(state) < place.nextSequence
                && found.clock.toEpochNs(state.clockCycles) < place.endNs;
    }

    private void accept(StreamLayout found, long at) {
        long cycles = state.clockCycles;
        long endCycles =
                found.endTime == null ? cycles : cycles + found.endTime.distance(cycles, found.endTime.value(state));
        long foundBeginNs = found.clock.toEpochNs(cycles);
        long endNs = found.clock.toEpochNs(endCycles);
        // Other tracers are known to get packet times wrong while their events are right.
        if (trace.ringmark && endNs < foundBeginNs) {
            throw new StreamException("the packet ends before it begins");
        }
        if (trace.ringmark && foundBeginNs < place.endNs) {
            report(at, "the packet begins before the previous one ends, so events may be out of order");
        }
        layout = found;
        start = at;
        beginNs = foundBeginNs;
        beginCycles = cycles;
        boolean first = place.endNs == Long.MIN_VALUE;
        long fromNs = first ? beginNs : place.endNs;
        lossFromCycles = first ? cycles : place.endCycles;
        place.endNs = Math.max(beginNs, endNs);
        place.endCycles = endNs < beginNs ? cycles : endCycles;
        long events = countLostEvents(found);
        long packets = countLostPackets(found);
        place.counted = true;
        loss = (events | packets) == 0
                ? null
                : new Loss(events, packets, cause(found.lossCause), fromNs, place.endNs, found.countsSkips);
    }

    private long countLostEvents(StreamLayout found) {
        IntegerReader total = found.lostSoFar;
        if (total == null) {
            return 0;
        }
        long increase = total.distance(place.lostSoFar, total.value(state));
        place.lostSoFar = total.value(state);
        // A first packet's total may belong to packets that are not here, unless it is the stream's very first.
        boolean veryFirst = !trace.ringmark && found.sequence != null && found.sequence.value(state) == 0;
        if (increase < 0 && place.counted) {
            report(start, "the total of lost events goes down");
        }
        return place.counted || veryFirst ? Math.max(0, increase) : 0;
    }

    /** Ringmark counts the events of the packets that it could not write, so its gaps are no further loss. */
    private long countLostPackets(StreamLayout found) {
        if (found.sequence == null || !found.hasEvents) {
            return 0;
        }
        long number = found.sequence.value(state);
        long gap = found.sequence.distance(place.nextSequence, number);
        boolean forward = gap >>> (found.sequence.bits - 1) == 0;
        long missed = place.counted && forward ? gap : 0;
        place.missedPackets += missed;
        place.nextSequence = number + 1;
        if (missed > 0 && place.gapsAreDamage && !place.needsResync) {
            report(start, missed + (missed == 1 ? " packet is" : " packets are") + " missing before this one");
        }
        return trace.ringmark ? 0 : missed;
    }

    /** Whether it is one of Ringmark's counts of the events in packets that could not be written. */
    boolean countsUnwritten() {
        return cause(layout().lossCause).equals(LossCause.NOT_WRITTEN.label());
    }

    private String cause(@Nullable IntegerReader field) {
        if (field == null) {
            return "discarded";
        }
        String label = field.labelOf(field.value(state));
        return label == null ? "cause_" + field.value(state) : label;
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
            return Files.size(file.path()) > file.bytes();
        } catch (IOException e) {
            return false;
        }
    }
}

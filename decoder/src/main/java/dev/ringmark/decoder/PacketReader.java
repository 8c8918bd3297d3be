package dev.ringmark.decoder;

import dev.ringmark.decoder.StreamException.Kind;
import dev.ringmark.decoder.TraceFinder.StreamFile;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Steps through the whole packets of one stream, and past whatever lies between them. */
final class PacketReader {
    private static final String CUT_OFF = "the packet is cut off by the end of the file";

    private final StreamFile file;
    private final TraceLayout trace;
    private final DecodeState state;
    private final BitInput input;
    private final Consumer<Damage> damage;
    private final long fileBits;
    private final StreamPlace place;

    private @Nullable StreamLayout layout;
    private boolean stopped;
    private long beginNs;
    private @Nullable Loss loss;

    PacketReader(TraceLayout trace, DecodeState state, StreamPlace place, Consumer<Damage> damage) {
        this.file = state.input.file();
        this.place = place;
        this.trace = trace;
        this.state = state;
        this.input = state.input;
        this.damage = damage;
        fileBits = file.bytes() * Byte.SIZE;
    }

    /** Moves the input to the first event of the next whole packet, and limits it to that packet's content. */
    boolean next() {
        while (!stopped && place.nextStart < fileBits) {
            try {
                place.nextStart = place.adrift ? findMagic(place.nextStart) : place.nextStart;
                if (place.nextStart < fileBits) {
                    open(place.nextStart);
                    return true;
                }
            } catch (StreamException e) {
                passOver(e);
            }
        }
        return false;
    }

    /** Gives up the rest of the stream. */
    void stop() {
        stopped = true;
    }

    StreamLayout layout() {
        return Objects.requireNonNull(layout);
    }

    long beginNs() {
        return beginNs;
    }

    long endNs() {
        return place.endNs;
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
        } else if (cutOff && (place.growing || (!place.adrift && hasGrown()))) {
            stop();
        } else {
            if (!place.adrift) {
                report(place.nextStart, cutOff ? CUT_OFF : e.problem());
            }
            place.adrift = true;
            place.nextStart = trace.startsWithMagic() ? place.nextStart + Byte.SIZE : fileBits;
        }
    }

    private void open(long start) {
        input.startPacket(start);
        long previousCycles = state.clockCycles;
        try {
            StreamLayout found = trace.readPacketHeader(state);
            found.packetContext.scan(state);
            long contentEnd = start + checkedContentBits(found, start);
            accept(found, start);
            input.limit(contentEnd);
        } catch (StreamException e) {
            state.clockCycles = previousCycles;
            throw e;
        }
    }

    private long checkedContentBits(StreamLayout found, long start) {
        long packetBits = packetBits(found, start);
        long contentBits = found.contentBits == null ? packetBits : found.contentBits.value(state);
        if (packetBits <= 0
                || packetBits % Byte.SIZE != 0
                || contentBits > packetBits
                || contentBits < input.position() - start) {
            throw new StreamException("a packet of " + Long.toUnsignedString(packetBits) + " bits cannot have "
                    + Long.toUnsignedString(contentBits) + " bits of content");
        }
        if (packetBits > fileBits - start) {
            throw new StreamException(Kind.OVERRUN, CUT_OFF);
        }
        return contentBits;
    }

    private long packetBits(StreamLayout found, long start) {
        if (found.packetBits != null) {
            return found.packetBits.value(state);
        }
        return found.contentBits == null
                ? fileBits - start
                : FieldReader.alignUp(found.contentBits.value(state), Byte.SIZE);
    }

    private void accept(StreamLayout found, long start) {
        long previousEndNs = place.endNs;
        long foundBeginNs = found.clock.toEpochNs(state.clockCycles);
        long foundEndNs = found.endTime == null ? foundBeginNs : found.clock.toEpochNs(found.endTime.value(state));
        // Other tracers are known to get packet times wrong while their events are right.
        if (trace.ringmark && foundEndNs < foundBeginNs) {
            throw new StreamException("the packet ends before it begins");
        }
        if (trace.ringmark && foundBeginNs < previousEndNs) {
            report(start, "the packet begins before the previous one ends, so events may be out of order");
        }
        beginNs = foundBeginNs;
        place.endNs = foundEndNs;
        loss = found.lostSoFar == null ? null : countLoss(found, found.lostSoFar, start, previousEndNs);
        layout = found;
        if (found.sequence != null) {
            long sequence = found.sequence.value(state);
            place.missedPackets += place.counted ? Math.max(0, sequence - place.nextSequence) : 0;
            place.nextSequence = sequence + 1;
        }
        place.counted = true;
        place.adrift = false;
        place.nextStart = start + packetBits(found, start);
    }

    private @Nullable Loss countLoss(StreamLayout found, IntegerReader total, long start, long previousEndNs) {
        // A counter of fewer than 64 bits may wrap.
        long increase = (total.value(state) - place.lostSoFar) & (-1L >>> (Long.SIZE - total.fixedBits));
        place.lostSoFar = total.value(state);
        if (!place.counted || increase == 0) {
            return null;
        }
        if (increase < 0) {
            report(start, "the total of lost events goes down");
            return null;
        }
        long fromNs = previousEndNs == Long.MIN_VALUE ? beginNs : previousEndNs;
        return new Loss(increase, cause(found.lossCause), fromNs, place.endNs, found.countsSkips);
    }

    private String cause(@Nullable IntegerReader field) {
        if (field == null) {
            return "discarded";
        }
        String label = field.labelOf(field.value(state));
        return label == null ? "cause_" + field.value(state) : label;
    }

    private long findMagic(long from) {
        for (long start = from; start + Integer.SIZE <= fileBits; start += Byte.SIZE) {
            input.startPacket(start);
            if (trace.readMagic(input)) {
                return start;
            }
        }
        return fileBits;
    }

    /** A file that has grown since it was found was caught in the middle of a write, which is no damage. */
    private boolean hasGrown() {
        try {
            return Files.size(file.path()) > file.bytes();
        } catch (IOException e) {
            return false;
        }
    }
}

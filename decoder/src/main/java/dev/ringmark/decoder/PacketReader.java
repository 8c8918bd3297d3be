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

    private @Nullable StreamLayout layout;
    private long nextStart;
    private long beginNs;
    private long endNs = Long.MIN_VALUE;
    private long lostSoFar;
    private @Nullable Loss loss;

    PacketReader(StreamFile file, TraceLayout trace, DecodeState state, Consumer<Damage> damage) {
        this.file = file;
        this.trace = trace;
        this.state = state;
        this.input = state.input;
        this.damage = damage;
        fileBits = file.bytes() * Byte.SIZE;
    }

    /** Moves the input to the first event of the next whole packet, and limits it to that packet's content. */
    boolean next() {
        long start = nextStart;
        boolean searching = false;
        while (start < fileBits) {
            try {
                start = searching ? findMagic(start) : start;
                if (start < fileBits) {
                    open(start);
                    return true;
                }
            } catch (StreamException e) {
                if (e.kind() == Kind.FILE_FAILED) {
                    report(start, e.problem());
                    break;
                }
                if (!searching) {
                    boolean cutOff = e.kind() == Kind.OVERRUN;
                    if (cutOff && hasGrown()) {
                        break;
                    }
                    report(start, cutOff ? CUT_OFF : e.problem());
                }
                searching = true;
                start = trace.startsWithMagic() ? start + Byte.SIZE : fileBits;
            }
        }
        stop();
        return false;
    }

    /** Gives up the rest of the stream. */
    void stop() {
        nextStart = fileBits;
    }

    StreamLayout layout() {
        return Objects.requireNonNull(layout);
    }

    long beginNs() {
        return beginNs;
    }

    long endNs() {
        return endNs;
    }

    /** What was lost since the previous packet. */
    @Nullable
    Loss loss() {
        return loss;
    }

    void report(long position, String problem) {
        damage.accept(new Damage(file.path(), position / Byte.SIZE, problem));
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
        long previousEndNs = endNs;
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
        endNs = foundEndNs;
        loss = found.lostSoFar == null ? null : countLoss(found, found.lostSoFar, start, previousEndNs);
        layout = found;
        nextStart = start + packetBits(found, start);
    }

    private @Nullable Loss countLoss(StreamLayout found, IntegerReader total, long start, long previousEndNs) {
        // A counter of fewer than 64 bits may wrap.
        long increase = (total.value(state) - lostSoFar) & (-1L >>> (Long.SIZE - total.fixedBits));
        lostSoFar = total.value(state);
        // The first packet only repeats what earlier chunks have counted.
        if (layout == null || increase == 0) {
            return null;
        }
        if (increase < 0) {
            report(start, "the total of lost events goes down");
            return null;
        }
        return new Loss(increase, cause(found.lossCause), previousEndNs, endNs);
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

package dev.ringmark.decoder.cut;

import dev.ringmark.decoder.fields.BitOutput;
import dev.ringmark.decoder.fields.DecodeState;
import dev.ringmark.decoder.fields.FieldReader;
import dev.ringmark.decoder.fields.IntegerReader;
import dev.ringmark.decoder.fields.VarIntReader;
import dev.ringmark.decoder.files.BitInput;
import dev.ringmark.decoder.files.StreamException;
import dev.ringmark.decoder.layout.StreamLayout;
import dev.ringmark.decoder.streams.PacketReader;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The header and context of an output packet: copied from the source packet, with sizes, times and counters updated.
 */
final class CutPacket {
    private record Slot(IntegerReader field, long position, int bits) {}

    final byte[] prefix;
    final long prefixBits;

    private final boolean restartsClock;
    private final @Nullable Slot packetBits;
    private final @Nullable Slot contentBits;
    private final @Nullable Slot beginTime;
    private final @Nullable Slot endTime;
    private final @Nullable Slot sequence;
    private final @Nullable Slot lostSoFar;

    CutPacket(PacketReader source, UUID uuid) {
        StreamLayout layout = source.layout();
        BitInput input = source.prefix().input;
        prefixBits = input.remaining();
        prefix = Arrays.copyOf(input.window(), (int) ((prefixBits + 7) >>> 3));
        restartsClock = source.trace.ctf2;
        for (FieldReader uuidField : source.trace.uuidFields) {
            if (source.trace.declaredUuid != null && source.trace.header.scanUntil(uuidField, source.prefix())) {
                BitOutput.put(prefix, input.position(), uuid.getMostSignificantBits(), Long.SIZE, true);
                BitOutput.put(prefix, input.position() + Long.SIZE, uuid.getLeastSignificantBits(), Long.SIZE, true);
            }
        }
        packetBits = find(layout.packetBits, source);
        contentBits = find(layout.contentBits, source);
        beginTime = find(layout.beginTime, source);
        endTime = find(layout.endTime, source);
        sequence = find(layout.sequence, source);
        lostSoFar = find(layout.lostSoFar, source);
    }

    /** Whether another packet can follow it in the file. */
    boolean hasSize() {
        return packetBits != null || contentBits != null;
    }

    /**
     * Whether a reader whose clock is at {@code fromCycles} would decode {@code cycles} correctly as the begin time.
     */
    boolean canBeginAt(long cycles, long fromCycles) {
        return beginTime != null
                && clockAfterBegin(cycles, fromCycles) == cycles
                && (!restartsClock || fits(beginTime, cycles));
    }

    /** The clock of such a reader, once it has read the context. */
    long clockAfterBegin(long cycles, long fromCycles) {
        long before = restartsClock ? 0 : fromCycles;
        return beginTime == null ? before : before + beginTime.field().distance(before, cycles);
    }

    /** Whether its size fields are wide enough for this size, and there are two if it is not of whole bytes. */
    boolean canHold(long bits) {
        boolean oneField = packetBits != null && contentBits != null && packetBits.position() == contentBits.position();
        return (!oneField || bits % Byte.SIZE == 0)
                && fits(packetBits, FieldReader.alignUp(bits, Byte.SIZE))
                && fits(contentBits, bits);
    }

    /** Returns the header and context with these values filled in. The last byte may be shared with the first event. */
    byte[] stamped(long bits, long beginCycles, long endCycles, long number, long lost) {
        put(packetBits, FieldReader.alignUp(bits, Byte.SIZE));
        put(contentBits, bits);
        put(beginTime, beginCycles);
        put(endTime, endCycles);
        put(sequence, number);
        put(lostSoFar, lost);
        return prefix;
    }

    private static boolean fits(@Nullable Slot number, long value) {
        return number == null || number.field().fits(value, number.bits());
    }

    private void put(@Nullable Slot number, long value) {
        if (number != null) {
            if (number.field() instanceof VarIntReader && !fits(number, value)) {
                throw new StreamException("a time or a count outgrows its variable-length field");
            }
            number.field().overwrite(prefix, number.position(), number.bits(), value);
        }
    }

    private static @Nullable Slot find(@Nullable IntegerReader declared, PacketReader source) {
        DecodeState copy = source.prefix();
        source.trace.header.scan(copy);
        long contextStart = copy.input.position();
        source.layout().packetContext.scan(copy);
        IntegerReader field = IntegerReader.present(declared, copy);
        if (field == null) {
            return null;
        }
        copy.input.seek(contextStart);
        copy.emptyElements = 0;
        source.layout().packetContext.scanUntil(field, copy);
        long position = copy.input.position();
        field.scan(copy);
        return new Slot(field, position, (int) (copy.input.position() - position));
    }
}

package dev.ringmark.decoder.fields;

import dev.ringmark.decoder.fields.IntegerReader.Role;
import dev.ringmark.decoder.fields.StructReader.Member;
import dev.ringmark.decoder.files.BitInput;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the usual short event header without a call: an id, and a variant whose first option is the low bits of the
 * time. Ringmark and LTTng both write nearly all of their events so. It also reads the header that Babeltrace writes:
 * an id and the whole time.
 */
public final class CompactHeader {

    public final int bits;

    private final long lastId;
    private final long idMask;
    private final long timeMask;
    private final int timeWord;
    private final int timeShift;

    private CompactHeader(IntegerReader id, long lastId, IntegerReader time, int timeOffset) {

        this.lastId = lastId;

        timeWord = timeOffset & -Byte.SIZE;
        timeShift = timeOffset - timeWord;
        idMask = id.distance(0, -1);
        timeMask = time.distance(0, -1);
        bits = timeOffset + time.bits;
    }

    /** Null if the header has any other shape, or an event refers to its fields. */
    public static @Nullable CompactHeader recognize(StructReader header) {
        List<Member> members = header.members();
        if (header.alignment > Byte.SIZE
                || members.size() != 2
                || !(members.get(0).reader() instanceof IntegerReader id && isPlain(id, Role.EVENT_ID))) {
            return null;
        }
        if (members.get(1).reader() instanceof IntegerReader time) {
            boolean whole = isPlain(time, Role.CLOCK) && time.bits == Long.SIZE && id.bits % Byte.SIZE == 0;
            return whole && id.uses() + time.uses() == 0 ? new CompactHeader(id, Long.MAX_VALUE, time, id.bits) : null;
        }
        if (!(members.get(1).reader() instanceof VariantReader rest && rest.tag.equals(id))) {
            return null;
        }
        VariantReader.Option compact = rest.options.get(0);
        if (compact.label().first() == 0
                && compact.reader() instanceof StructReader only
                && compact.label().last() >= 0
                && only.alignment <= Byte.SIZE
                && only.members().size() == 1
                && only.members().get(0).reader() instanceof IntegerReader time
                && isPlain(time, Role.CLOCK)
                && id.uses() + time.uses() == 1) {
            int offset = (int) FieldReader.alignUp(id.bits, only.alignment);
            return offset + time.bits <= Long.SIZE
                    ? new CompactHeader(id, compact.label().last(), time, offset)
                    : null;
        }
        return null;
    }

    /** Returns false, without moving, if the next header needs the slow path. */
    public boolean scan(DecodeState state) {
        BitInput input = state.input;
        if (!input.holdsAtByte(bits)) {
            return false;
        }
        long word = input.peekWord(0);
        long eventId = word & idMask;
        if (eventId > lastId) {
            return false;
        }
        state.eventId = eventId;
        state.clockCycles += ((input.peekWord(timeWord) >>> timeShift) - state.clockCycles) & timeMask;
        input.skipLoaded(bits);
        return true;
    }

    /** The id in the header at that index of a window, or a negative number if the header needs the slow path. */
    public long idAt(byte[] window, int index) {
        long eventId = BitInput.word(window, index) & idMask;
        return eventId <= lastId ? eventId : -1;
    }

    /** The clock after the header at that index of a window. */
    public long cyclesAt(byte[] window, int index, long previous) {
        return previous + (((BitInput.word(window, index + (timeWord >>> 3)) >>> timeShift) - previous) & timeMask);
    }

    /**
     * Skips the following events that have the last event's id, this thread id and a fixed body of {@code bodyBits}, up
     * to {@code lastCycles}. Returns how many.
     */
    public int skipAlike(DecodeState state, int threadId, int bodyBits, long lastCycles) {
        BitInput input = state.input;
        long id = state.eventId;
        long cycles = state.clockCycles;
        int eventBits = bits + bodyBits;
        int count = 0;
        // Zeros after an event may be crash damage, which StreamReader checks for.
        for (; id <= lastId && bits % Byte.SIZE == 0 && input.holdsNonZero(eventBits); count++) {
            long word = input.peekWord(0);
            long next = cycles + (((input.peekWord(timeWord) >>> timeShift) - cycles) & timeMask);
            if ((word & idMask) != id || (int) input.peekWord(bits) != threadId || next > lastCycles) {
                break;
            }
            cycles = next;
            input.skipLoaded(eventBits);
        }
        state.clockCycles = cycles;
        return count;
    }

    private static boolean isPlain(IntegerReader integer, Role role) {
        return integer.role == role && !integer.signed && integer.isLittleEndianWord();
    }
}

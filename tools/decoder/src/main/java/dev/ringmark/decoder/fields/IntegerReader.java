package dev.ringmark.decoder.fields;

import dev.ringmark.decoder.ValueType;
import dev.ringmark.decoder.ValueVisitor;
import dev.ringmark.decoder.files.BitInput;
import dev.ringmark.decoder.model.FieldRole;
import dev.ringmark.decoder.model.Type;
import dev.ringmark.decoder.model.Type.Label;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads an integer, or an enumeration or boolean that is stored as one. */
public class IntegerReader extends FieldReader {
    /** What the value means to the decoder itself. */
    public enum Role {
        NONE,
        EVENT_ID,
        CLOCK,
        EVENT_ID_AND_CLOCK
    }

    public final int bits;
    public final boolean signed;
    public final boolean bigEndian;
    final Role role;

    final Type.Int declared;

    private final boolean reversed;

    /** Whether, at the start of a byte, it is the low bits of the little-endian word there. */
    private final boolean startsWord;

    final int slot;
    private final @Nullable LabelTable labels;
    private final boolean isBoolean;
    private int uses;

    public IntegerReader(
            Type.Int type, boolean bigEndian, int slot, Role role, @Nullable LabelTable labels, boolean isBoolean) {
        super(type.alignment(), type.packing() == Type.Packing.LEB128 ? VARIABLE : type.bits());
        this.declared = type;
        this.bits = type.bits();
        this.signed = type.signed();
        this.reversed = type.packing() == Type.Packing.REVERSED;
        this.bigEndian = bigEndian;
        this.startsWord = alignment <= Byte.SIZE && isLittleEndianWord();
        this.slot = slot;
        this.role = role;
        this.labels = labels;
        this.isBoolean = isBoolean;
    }

    /** Makes scans store its value, which they otherwise skip. Must be called before the first scan. */
    IntegerReader keep() {
        uses++;
        return this;
    }

    /** How many times {@link #keep} was called. */
    int uses() {
        return uses;
    }

    /** The value that was read last, if it is kept. */
    public long value(DecodeState state) {
        return state.slots[slot];
    }

    /** The field that holds the value that was read last, or null if its variant's option was not chosen. */
    public static @Nullable IntegerReader present(@Nullable IntegerReader field, DecodeState state) {
        return field instanceof ConditionalInteger conditional ? conditional.holder(state) : field;
    }

    /** Whether its bits can be taken from a little-endian word as they are. */
    public final boolean isLittleEndianWord() {
        return !bigEndian && declared.packing() == Type.Packing.USUAL;
    }

    final boolean isBoolean() {
        return isBoolean;
    }

    @Override
    final Set<FieldRole> roles() {
        return declared.roles();
    }

    /** Whether a value fits where this field took {@code storedBits}. */
    public boolean fits(long value, int storedBits) {
        return distance(0, value) == value;
    }

    /** Overwrites this field, which took {@code storedBits}, with the low bits of a value. */
    public void overwrite(byte[] bytes, long position, int storedBits, long value) {
        BitOutput.put(bytes, position, inOrder(value), bits, bigEndian);
    }

    /** The difference between two of its values, for a counter that may wrap. */
    public long distance(long from, long to) {
        return (to - from) & (-1L >>> (Long.SIZE - bits));
    }

    public List<Label> labels() {
        return labels == null ? List.of() : labels.labels;
    }

    public @Nullable String labelOf(long value) {
        int index = labels == null ? LabelTable.NONE : labels.indexOf(value);
        return index == LabelTable.NONE ? null : labels().get(index).name();
    }

    @Override
    public void scan(DecodeState state) {
        state.input.align(alignment);
        take(inOrder(state.input.read(bits, bigEndian)), bits, state);
    }

    /** Scans at that offset from the position, without moving. The bits must be loaded. */
    void scanAhead(long offset, DecodeState state) {
        take(inOrder(state.input.peek(offset, bits, bigEndian)), bits, state);
    }

    /** Keeps a value of which {@code width} bits were stored. */
    final void take(long stored, int width, DecodeState state) {
        long value = extend(stored);
        state.slots[slot] = value;
        if (role != Role.NONE) {
            state.eventId = role == Role.CLOCK ? state.eventId : value;
            state.clockCycles +=
                    role == Role.EVENT_ID ? 0 : (stored - state.clockCycles) & (-1L >>> (Long.SIZE - width));
        }
    }

    /** Moves past the field, and returns its value. */
    long read(DecodeState state) {
        BitInput input = state.input;
        if (startsWord && input.holdsAtByte(bits)) {
            long shifted = input.peekWord(0) << (Long.SIZE - bits);
            input.skipLoaded(bits);
            return signed ? shifted >> (Long.SIZE - bits) : shifted >>> (Long.SIZE - bits);
        }
        input.align(alignment);
        return extend(inOrder(input.read(bits, bigEndian)));
    }

    /** Turns stored bits into those of the value, and back. */
    public final long inOrder(long stored) {
        return reversed ? Long.reverse(stored) >>> (Long.SIZE - bits) : stored;
    }

    @Override
    final void visit(DecodeState state, ValueVisitor visitor) {
        long value = read(state);
        state.slots[slot] = value;
        String label = labelOf(value);
        if (label == null) {
            visitor.integer(value, signed);
        } else if (isBoolean) {
            visitor.bool(value != 0);
        } else {
            visitor.label(label, value, signed);
        }
    }

    @Override
    void copy(DecodeState state, BitOutput output) {
        scan(state);
        output.align(alignment);
        output.write(inOrder(value(state)), bits, bigEndian);
    }

    @Override
    ValueType type() {
        if (labels == null) {
            return new ValueType.Int(bits, signed, declared.base());
        }
        return isBoolean ? ValueType.Simple.BOOLEAN : ValueType.Simple.ENUMERATION;
    }

    @Override
    boolean isFlat() {
        return fixedBits != VARIABLE;
    }

    @Override
    void listKept(long offset, FixedRun.Builder run) {
        if (uses > 0 || role != Role.NONE) {
            run.keep(this, offset);
        }
    }

    /** Sign-extends the stored bits if the integer is signed. */
    long extend(long stored) {
        return signed ? (stored << (Long.SIZE - bits)) >> (Long.SIZE - bits) : stored;
    }
}

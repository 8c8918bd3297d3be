package dev.ringmark.decoder.fields;

import dev.ringmark.decoder.ValueType;
import dev.ringmark.decoder.ValueVisitor;
import dev.ringmark.decoder.model.Type;
import dev.ringmark.decoder.model.Type.Label;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads an integer, or an enumeration or boolean that is stored as one. */
public final class IntegerReader extends FieldReader {
    /** What the value means to the decoder itself. */
    public enum Role {
        NONE,
        EVENT_ID,
        CLOCK
    }

    public final int bits;
    public final boolean signed;
    public final boolean bigEndian;
    final Role role;

    private final int base;
    private final int slot;
    private final @Nullable LabelTable labels;
    private final boolean isBoolean;
    private int uses;

    public IntegerReader(
            Type.Int type, boolean bigEndian, int slot, Role role, @Nullable LabelTable labels, boolean isBoolean) {
        super(type.alignment(), type.bits());
        this.bits = type.bits();
        this.signed = type.signed();
        this.base = type.base();
        this.bigEndian = bigEndian;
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
    void scan(DecodeState state) {
        state.input.align(alignment);
        take(state.input.read(bits, bigEndian), state);
    }

    /** Scans at that offset from the position, without moving. The bits must be loaded. */
    void scanAhead(long offset, DecodeState state) {
        take(state.input.peek(offset, bits, bigEndian), state);
    }

    private void take(long stored, DecodeState state) {
        long value = extend(stored);
        state.slots[slot] = value;
        if (role == Role.EVENT_ID) {
            state.eventId = value;
        } else if (role == Role.CLOCK) {
            state.clockCycles += distance(state.clockCycles, stored);
        }
    }

    @Override
    void visit(DecodeState state, ValueVisitor visitor) {
        state.input.align(alignment);
        long value = extend(state.input.read(bits, bigEndian));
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
        output.write(value(state), bits, bigEndian);
    }

    @Override
    ValueType type() {
        if (labels == null) {
            return new ValueType.Int(bits, signed, base);
        }
        return isBoolean ? ValueType.Simple.BOOLEAN : ValueType.Simple.ENUMERATION;
    }

    @Override
    boolean isFlat() {
        return true;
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

package dev.ringmark.decoder;

import dev.ringmark.decoder.model.Type;
import dev.ringmark.decoder.model.Type.Label;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads an integer, or an enumeration or boolean that is stored as one. */
final class IntegerReader extends FieldReader {
    /** What the value means to the decoder itself. */
    enum Role {
        NONE,
        EVENT_ID,
        CLOCK
    }

    private final int bits;
    private final boolean signed;
    private final int base;
    private final boolean bigEndian;
    private final int slot;
    private final Role role;
    private final List<Label> labels;
    private final boolean isBoolean;

    IntegerReader(Type.Int type, boolean bigEndian, int slot, Role role, List<Label> labels, boolean isBoolean) {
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

    /** The value that was read last. */
    long value(DecodeState state) {
        return state.slots[slot];
    }

    List<Label> labels() {
        return labels;
    }

    @Nullable
    String labelOf(long value) {
        for (int i = 0; i < labels.size(); i++) {
            if (labels.get(i).covers(value)) {
                return labels.get(i).name();
            }
        }
        return null;
    }

    @Override
    void scan(DecodeState state) {
        long value = read(state);
        if (role == Role.EVENT_ID) {
            state.eventId = value;
        } else if (role == Role.CLOCK) {
            state.advanceClock(value, bits);
        }
    }

    @Override
    void visit(DecodeState state, ValueVisitor visitor) {
        long value = read(state);
        String label = labelOf(value);
        if (label == null) {
            visitor.integer(value, signed);
        } else if (isBoolean) {
            visitor.bool(value != 0);
        } else {
            visitor.label(label);
        }
    }

    @Override
    ValueType type() {
        if (labels.isEmpty()) {
            return new ValueType.Int(bits, signed, base);
        }
        return isBoolean ? ValueType.Simple.BOOLEAN : ValueType.Simple.ENUMERATION;
    }

    private long read(DecodeState state) {
        state.input.align(alignment);
        long stored = state.input.read(bits, bigEndian);
        long value = signed ? (stored << (Long.SIZE - bits)) >> (Long.SIZE - bits) : stored;
        state.slots[slot] = value;
        return value;
    }
}

package dev.ringmark.decoder.fields;

import dev.ringmark.decoder.ValueType;
import dev.ringmark.decoder.ValueVisitor;
import dev.ringmark.decoder.model.Type;

/** Reads a binary32 or binary64 number. */
public final class RealReader extends FieldReader {
    private final boolean bigEndian;

    public RealReader(Type.Real type, boolean bigEndian) {
        super(type.alignment(), type.bits());
        this.bigEndian = bigEndian;
    }

    @Override
    void scan(DecodeState state) {
        state.input.align(alignment);
        state.input.skip(fixedBits);
    }

    @Override
    void visit(DecodeState state, ValueVisitor visitor) {
        state.input.align(alignment);
        long stored = state.input.read((int) fixedBits, bigEndian);
        if (fixedBits == Float.SIZE) {
            visitor.binary32(Float.intBitsToFloat((int) stored));
        } else {
            visitor.binary64(Double.longBitsToDouble(stored));
        }
    }

    @Override
    ValueType type() {
        return new ValueType.Real((int) fixedBits);
    }

    @Override
    void copy(DecodeState state, BitOutput output) {
        state.input.align(alignment);
        output.align(alignment);
        output.write(state.input.read((int) fixedBits, bigEndian), (int) fixedBits, bigEndian);
    }

    @Override
    boolean isFlat() {
        return true;
    }
}

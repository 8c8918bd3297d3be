package dev.ringmark.decoder.fields;

import dev.ringmark.decoder.ValueType;
import dev.ringmark.decoder.ValueVisitor;
import dev.ringmark.decoder.model.Type;

/** Reads a binary32 or binary64 number, or a binary16 one, which it gives as binary32. */
public final class RealReader extends FieldReader {
    private final boolean bigEndian;
    private final boolean reversed;

    public RealReader(Type.Real type, boolean bigEndian) {
        super(type.alignment(), type.bits());
        this.bigEndian = bigEndian;
        reversed = type.packing() == Type.Packing.REVERSED;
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
        stored = reversed ? Long.reverse(stored) >>> (Long.SIZE - fixedBits) : stored;
        if (fixedBits == Short.SIZE) {
            visitor.binary32(binary16((int) stored));
        } else if (fixedBits == Float.SIZE) {
            visitor.binary32(Float.intBitsToFloat((int) stored));
        } else {
            visitor.binary64(Double.longBitsToDouble(stored));
        }
    }

    @Override
    ValueType type() {
        return new ValueType.Real((int) Math.max(Float.SIZE, fixedBits));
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

    /** A sign, five bits of exponent and ten of fraction. The JDK converts it only from version 20 on. */
    private static float binary16(int stored) {
        int exponent = (stored >>> 10) & 0x1F;
        int fraction = stored & 0x3FF;
        float magnitude = switch (exponent) {
            case 0 -> Math.scalb((float) fraction, -24);
            case 0x1F -> fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN;
            default -> Math.scalb((float) (0x400 | fraction), exponent - 25);
        };
        return stored < 0x8000 ? magnitude : -magnitude;
    }
}

package dev.ringmark.decoder.fields;

import dev.ringmark.decoder.files.BitInput;
import dev.ringmark.decoder.files.StreamException;
import dev.ringmark.decoder.model.Type;
import org.jspecify.annotations.Nullable;

/** Reads an integer in LEB128: seven bits to a byte, the lowest first, with the top bit set in all bytes but the last. */
public final class VarIntReader extends IntegerReader {
    private static final int DIGIT_BITS = 7;
    private static final int DIGIT_MASK = 0x7F;
    private static final int MORE = 0x80;

    public VarIntReader(Type.Int type, int slot, Role role, @Nullable LabelTable labels) {
        super(type, false, slot, role, labels, false);
    }

    @Override
    long read(DecodeState state) {
        BitInput input = state.input;
        input.align(alignment);
        long value = 0;
        for (long shift = 0; ; shift += DIGIT_BITS) {
            long stored = input.read(Byte.SIZE, false);
            long digit = stored & DIGIT_MASK;
            value |= shift < Long.SIZE ? digit << shift : 0;
            if (digit != digitOf(value, shift)) {
                throw new StreamException("a variable-length integer is larger than the limit of 64 bits");
            }
            if (stored < MORE) {
                int spare = (int) Math.max(0, Long.SIZE - shift - DIGIT_BITS);
                return signed ? (value << spare) >> spare : value;
            }
        }
    }

    @Override
    public void scan(DecodeState state) {
        state.input.align(alignment);
        long start = state.input.position();
        long value = read(state);
        take(value, valueBits(state.input.position() - start), state);
    }

    /** As it is stored, since the width of a time stamp is part of its meaning. */
    @Override
    void copy(DecodeState state, BitOutput output) {
        BitInput input = state.input;
        input.align(alignment);
        long start = input.position();
        scan(state);
        int length = (int) ((input.position() - start) / Byte.SIZE);
        input.seek(start);
        output.align(alignment);
        output.copyBytes(input, length);
    }

    @Override
    public boolean fits(long value, int storedBits) {
        return Long.SIZE - Long.numberOfLeadingZeros(value) <= valueBits(storedBits);
    }

    @Override
    public void overwrite(byte[] bytes, long position, int storedBits, long value) {
        int length = storedBits / Byte.SIZE;
        for (int i = 0; i < length; i++) {
            bytes[(int) (position / Byte.SIZE) + i] =
                    (byte) (digitOf(value, (long) i * DIGIT_BITS) | (i + 1 < length ? MORE : 0));
        }
    }

    /** Past the 64th bit a value goes on with its sign. */
    private long digitOf(long value, long shift) {
        if (signed) {
            return (value >> Math.min(shift, Long.SIZE - 1)) & DIGIT_MASK;
        }
        return shift < Long.SIZE ? (value >>> shift) & DIGIT_MASK : 0;
    }

    private static int valueBits(long storedBits) {
        return (int) Math.min(Long.SIZE, storedBits / Byte.SIZE * DIGIT_BITS);
    }
}

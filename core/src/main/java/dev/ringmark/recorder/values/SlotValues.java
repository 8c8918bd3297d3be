package dev.ringmark.recorder.values;

import dev.ringmark.format.FieldType;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Fields that are kept as {@link FieldEncoder} takes them: those of a wide marker, or those that outlive a call. */
public final class SlotValues implements Encodable {
    private final FieldEncoder[] encoders;
    private final long[] bits;
    private final @Nullable Object[] texts;

    SlotValues(FieldEncoder[] encoders, long[] bits, @Nullable Object[] texts) {
        this.encoders = encoders;
        this.bits = bits;
        this.texts = texts;
    }

    @Override
    public int maxBytes() {
        int bytes = 0;
        for (int i = 0; i < encoders.length; i++) {
            bytes += encoders[i].maxInnerBytes(texts[i]);
        }
        return bytes;
    }

    @Override
    public int put(ByteBuffer out, int offset, StringBuilder scratch) {
        int end = offset;
        for (int i = 0; i < encoders.length; i++) {
            end = encoders[i].putInner(out, end, bits[i], texts[i], scratch);
        }
        return end;
    }

    /** The same values for other encoders. */
    SlotValues storedBy(FieldEncoder[] others) {
        return others == encoders ? this : new SlotValues(others, bits, texts);
    }

    long bitsAt(int index) {
        return bits[index];
    }

    @Nullable
    Object textAt(int index) {
        return texts[index];
    }

    static long integerOf(FieldType.Int type, long stored) {
        int unusedBits = Long.SIZE - Byte.SIZE * type.fixedBytes();
        long atTop = type.bigEndian() ? Long.reverseBytes(stored) : stored << unusedBits;
        return type.signed() ? atTop >> unusedBits : atTop >>> unusedBits;
    }

    /** The value that a reader would find in that field, except that text is not cut. */
    public @Nullable Object valueAt(int index, FieldType type) {
        long stored = bits[index];
        if (type instanceof FieldType.Int integer) {
            return integerOf(integer, stored);
        } else if (type instanceof FieldType.Real && type.fixedBytes() == Float.BYTES) {
            return Float.intBitsToFloat((int) stored);
        } else if (type instanceof FieldType.Real) {
            return Double.longBitsToDouble(stored);
        } else if (type instanceof FieldType.Bool) {
            return stored != 0;
        }
        return texts[index] instanceof Spelling spelling
                ? spelling.spell(stored, new StringBuilder()).toString()
                : texts[index];
    }
}

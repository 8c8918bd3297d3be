package dev.ringmark.recorder.writer;

import dev.ringmark.format.FieldType;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Stores an array of primitives, or null, as {@link FieldType.Array} describes. */
record ArrayEncoder(int elementBytes) {
    private static final int TAG_BYTES = 1;

    int maxBytes(@Nullable Object array) {
        return TAG_BYTES + (array == null ? 0 : FieldType.Array.COUNTS_BYTES + storedLength(array) * elementBytes);
    }

    int put(int offset, ByteBuffer out, @Nullable Object array) {
        out.put(offset, (byte) (array == null ? 0 : 1));
        if (array == null) {
            return offset + TAG_BYTES;
        }
        int length = storedLength(array);
        out.putInt(offset + TAG_BYTES, Array.getLength(array) - length);
        out.putShort(offset + TAG_BYTES + Integer.BYTES, (short) length);
        int start = offset + TAG_BYTES + FieldType.Array.COUNTS_BYTES;
        if (array instanceof byte[] bytes) {
            out.put(start, bytes, 0, length);
        } else {
            for (int i = 0; i < length; i++) {
                // Always stores 8 bytes; the next store overwrites the excess.
                out.putLong(start + i * elementBytes, bitsAt(array, i));
            }
        }
        return start + length * elementBytes;
    }

    private int storedLength(Object array) {
        return Math.min(Array.getLength(array), FieldType.Array.MAX_BYTES / elementBytes);
    }

    private static long bitsAt(Object array, int index) {
        if (array instanceof long[] longs) {
            return longs[index];
        } else if (array instanceof int[] ints) {
            return ints[index];
        } else if (array instanceof double[] doubles) {
            return Double.doubleToRawLongBits(doubles[index]);
        } else if (array instanceof float[] floats) {
            return Float.floatToRawIntBits(floats[index]);
        } else if (array instanceof short[] shorts) {
            return shorts[index];
        } else if (array instanceof char[] chars) {
            return chars[index];
        }
        return ((boolean[]) array)[index] ? 1 : 0;
    }
}

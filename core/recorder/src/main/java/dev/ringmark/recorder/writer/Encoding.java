package dev.ringmark.recorder.writer;

import dev.ringmark.TraceId;
import dev.ringmark.format.FieldType;
import dev.ringmark.format.RecordedType;
import dev.ringmark.format.TextLayout;
import dev.ringmark.ring.RingWriter;
import dev.ringmark.ring.Utf8;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** What generated code calls to size and store a field. Each {@code put} returns the offset after what it wrote. */
final class Encoding {
    private static final long NULL_TEXT = ByteBuffer.allocate(Long.BYTES)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putShort((short) TextLayout.nullBytes().length)
            .put(TextLayout.nullBytes())
            .getLong(0);

    private Encoding() {}

    /** Always stores 8 bytes; the next store overwrites the excess. See {@link RingWriter#OVERRUN_BYTES}. */
    static int putScalar(int offset, ByteBuffer out, long bits, int bytes) {
        out.putLong(offset, bits);
        return offset + bytes;
    }

    static int putTag(int offset, ByteBuffer out, boolean present) {
        out.put(offset, (byte) (present ? 1 : 0));
        return offset + 1;
    }

    static int putTraceId(int offset, ByteBuffer out, TraceId traceId) {
        out.putLong(offset, traceId.high()).putLong(offset + Long.BYTES, traceId.low());
        return offset + RecordedType.TRACE_ID_BYTES;
    }

    static int putStack(int offset, ByteBuffer out, String stack) {
        int end = Utf8.put(out, offset, stack, TextLayout.MAX_BYTES);
        out.put(end, (byte) 0);
        return end + 1;
    }

    static int putNullText(int offset, ByteBuffer out) {
        return putScalar(offset, out, NULL_TEXT, Long.BYTES);
    }

    static int putText(int offset, RingWriter ring, Object text, long bits) {
        return text instanceof String string ? ring.putText(offset, string) : putFormatted(offset, ring, text, bits);
    }

    /** Adds an upper bound on a text's UTF-8 bytes, excluding the length prefix, without scanning its characters. */
    static int addLooseBound(int bytes, @Nullable Object text) {
        return bytes
                + (text instanceof String string
                        ? Math.min(string.length(), TextLayout.MAX_BYTES) * Utf8.MAX_BYTES_PER_CHAR
                        : PrimitiveText.MAX_BYTES);
    }

    static int addTightBound(int bytes, @Nullable Object text) {
        return bytes
                + (text instanceof String string
                        ? Utf8.maxBytes(string, TextLayout.MAX_BYTES)
                        : PrimitiveText.MAX_BYTES);
    }

    static int addArray(int bytes, ArrayEncoder encoder, @Nullable Object array) {
        return bytes + encoder.maxBytes(array);
    }

    /** The text as a trace reader would decode it, but not truncated. */
    static @Nullable String stringOf(@Nullable Object text, long bits) {
        if (text instanceof PrimitiveText primitive) {
            return primitive.spell(bits, new StringBuilder()).toString();
        }
        return text == null ? null : text.toString();
    }

    /** The integer as a trace reader would decode it. */
    static long integerOf(FieldType.Int type, long bits) {
        int unusedBits = Long.SIZE - Byte.SIZE * type.fixedBytes();
        long atTop = type.bigEndian() ? Long.reverseBytes(bits) : bits << unusedBits;
        return type.signed() ? atTop >> unusedBits : atTop >>> unusedBits;
    }

    static double realOf(FieldType.Real type, long bits) {
        return type.fixedBytes() == Float.BYTES ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
    }

    static Object basicValue(FieldType scalar, long bits) {
        if (scalar instanceof FieldType.Int integer) {
            return integerOf(integer, bits);
        } else if (scalar instanceof FieldType.Bool) {
            return bits != 0;
        } else if (scalar.fixedBytes() == Float.BYTES) {
            return Float.intBitsToFloat((int) bits);
        }
        return Double.longBitsToDouble(bits);
    }

    private static int putFormatted(int offset, RingWriter ring, Object text, long bits) {
        ByteBuffer out = ring.bytes();
        int start = offset + TextLayout.LENGTH_BYTES;
        CharSequence formatted = text instanceof Character character
                ? PrimitiveText.CODE_POINT.spell(character, ring.scratch())
                : ((PrimitiveText) text).spell(bits, ring.scratch());
        int end = Utf8.put(out, start, formatted, PrimitiveText.MAX_BYTES);
        out.putShort(offset, (short) (end - start));
        return end;
    }
}

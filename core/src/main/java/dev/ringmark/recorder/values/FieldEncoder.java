package dev.ringmark.recorder.values;

import dev.ringmark.format.FieldType;
import dev.ringmark.format.TextLayout;
import dev.ringmark.ring.Utf8;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Stores one field. A number is the low bytes of its 64 bits. Anything of variable size comes as an object: a
 * {@code String}, a {@code Character}, null, a {@link Spelling} of the bits, or many fields as an {@link Encodable}.
 *
 * @param bytes the field's size, or a negative number if it varies
 */
public record FieldEncoder(int bytes) {
    public static final FieldEncoder NONE = new FieldEncoder(0);
    public static final FieldEncoder VARIABLE = new FieldEncoder(-1);

    private static final byte[] NULL_TEXT = TextLayout.nullBytes();
    private static final long NULL_WORD = ByteBuffer.allocate(Long.BYTES)
            .order(ByteOrder.LITTLE_ENDIAN)
            .put(NULL_TEXT)
            .getLong(0);

    static FieldEncoder of(FieldType type) {
        return type instanceof FieldType.Text ? VARIABLE : new FieldEncoder(type.fixedBytes());
    }

    int maxBytes(@Nullable Object value) {
        return bytes >= 0 ? bytes : maxVariableBytes(value);
    }

    /** Returns the offset of the field's end, past which it may have written 7 more bytes. */
    public int put(ByteBuffer out, int offset, long bits, @Nullable Object value, StringBuilder scratch) {
        if (bytes < 0) {
            return putVariable(out, offset, bits, value, scratch);
        }
        if (bytes > 0) {
            out.putLong(offset, bits);
        }
        return offset + bytes;
    }

    /** For one of many fields. Apart from {@link #put}, which leads here, since the compiler inlines no recursion. */
    int putInner(ByteBuffer out, int offset, long bits, @Nullable Object value, StringBuilder scratch) {
        if (bytes > 0) {
            out.putLong(offset, bits);
        }
        return bytes >= 0 ? offset + bytes : putText(out, offset, bits, value, scratch);
    }

    int maxInnerBytes(@Nullable Object value) {
        return bytes >= 0 ? bytes : maxTextBytes(value);
    }

    private static int maxVariableBytes(@Nullable Object value) {
        return !(value instanceof String) && value instanceof Encodable fields
                ? fields.maxBytes()
                : maxTextBytes(value);
    }

    private static int maxTextBytes(@Nullable Object value) {
        if (value instanceof String text) {
            return TextLayout.LENGTH_BYTES + Utf8.maxBytes(text, TextLayout.MAX_BYTES);
        }
        return TextLayout.LENGTH_BYTES + (value == null ? NULL_TEXT.length : Spelling.MAX_BYTES);
    }

    private static int putVariable(
            ByteBuffer out, int offset, long bits, @Nullable Object value, StringBuilder scratch) {
        return !(value instanceof String) && value instanceof Encodable fields
                ? fields.put(out, offset, scratch)
                : putText(out, offset, bits, value, scratch);
    }

    private static int putText(ByteBuffer out, int offset, long bits, @Nullable Object value, StringBuilder scratch) {
        int start = offset + TextLayout.LENGTH_BYTES;
        int end;
        if (value instanceof String text) {
            end = Utf8.put(out, start, text, TextLayout.MAX_BYTES);
        } else if (value instanceof Spelling spelling) {
            end = Utf8.put(out, start, spelling.spell(bits, scratch), Spelling.MAX_BYTES);
        } else if (value instanceof Character character) {
            end = Utf8.put(out, start, Spelling.CODE_POINT.spell(character, scratch), Spelling.MAX_BYTES);
        } else {
            out.putLong(start, NULL_WORD);
            end = start + NULL_TEXT.length;
        }
        out.putShort(offset, (short) (end - start));
        return end;
    }
}

package dev.ringmark.decoder.fields;

import dev.ringmark.decoder.ValueType;
import dev.ringmark.decoder.ValueVisitor;
import dev.ringmark.decoder.files.BitInput;
import dev.ringmark.decoder.files.StreamException;
import dev.ringmark.format.TextLayout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads an array or a sequence, which is text if its elements are characters. */
public final class ArrayReader extends FieldReader {
    public enum Content {
        ELEMENTS,
        TEXT_UP_TO_NUL,
        /** Text that may hold NULs, or stand for null. */
        RINGMARK_TEXT
    }

    private static final long MAX_BITS = (long) BitInput.MAX_HELD_BYTES * Byte.SIZE;
    private static final int MAX_EMPTY_ELEMENTS = 1024;
    private static final byte[] NULL_TEXT = TextLayout.nullBytes();

    private final FieldReader element;
    private final Content content;
    private final long fixedLength;
    private final @Nullable IntegerReader lengthField;

    public ArrayReader(FieldReader element, Content content, long length) {
        super(element.alignment, sizeOf(element, length));
        this.element = element;
        this.content = content;
        this.fixedLength = length;
        this.lengthField = null;
    }

    public ArrayReader(FieldReader element, Content content, IntegerReader lengthField) {
        super(element.alignment, VARIABLE);
        this.element = element;
        this.content = content;
        this.fixedLength = 0;
        this.lengthField = lengthField;
    }

    public @Nullable IntegerReader lengthField() {
        return lengthField;
    }

    public boolean isRingmarkText() {
        return content == Content.RINGMARK_TEXT;
    }

    public boolean holdsBytes() {
        return element instanceof IntegerReader && element.fixedBits == Byte.SIZE && alignment == Byte.SIZE;
    }

    @Override
    void scan(DecodeState state) {
        BitInput input = state.input;
        input.align(alignment);
        long length = length(state);
        if (length < 0 || length > MAX_BITS) {
            throw new StreamException("an array claims " + Long.toUnsignedString(length) + " elements");
        }
        long bits = sizeOf(element, length);
        if (bits != VARIABLE) {
            input.skip(bits);
            return;
        }
        for (long i = 0; i < length; i++) {
            long start = input.position();
            element.scan(state);
            // Nested arrays of zero-size elements would take unbounded time without consuming input.
            if (input.position() == start && ++state.emptyElements > MAX_EMPTY_ELEMENTS) {
                throw new StreamException("more array elements take no space than the limit of " + MAX_EMPTY_ELEMENTS);
            }
        }
    }

    @Override
    void copy(DecodeState state, BitOutput output) {
        state.input.align(alignment);
        output.align(alignment);
        int length = (int) length(state);
        if (holdsBytes()) {
            output.copyBytes(state.input, length);
            return;
        }
        for (int i = 0; i < length; i++) {
            element.copy(state, output);
        }
    }

    @Override
    boolean isFlat() {
        return fixedBits != VARIABLE;
    }

    /** Whether it is fixed-length text, as LTTng's thread names are. */
    public boolean isFixedText() {
        return content == Content.TEXT_UP_TO_NUL && fixedBits != VARIABLE;
    }

    @Override
    public void visit(DecodeState state, ValueVisitor visitor) {
        state.input.align(alignment);
        if (content == Content.ELEMENTS) {
            visitElements(state, visitor, 0);
        } else {
            visitText(state.input, (int) length(state), visitor);
        }
    }

    /** This and the next two need the input at the start of an array that was scanned before. */
    void visitElements(DecodeState state, ValueVisitor visitor, long cut) {
        int length = (int) length(state);
        visitor.beginArray();
        for (int i = 0; i < length; i++) {
            element.visit(state, visitor);
        }
        visitor.endArray(cut);
    }

    void visitBytes(DecodeState state, ValueVisitor visitor, long cut) {
        int length = (int) length(state);
        long bits = (long) length * Byte.SIZE;
        int start = state.input.load(bits);
        visitor.bytes(state.input.window(), start, length, cut);
        state.input.skip(bits);
    }

    public boolean isNullText(DecodeState state) {
        int length = (int) length(state);
        int start = state.input.load((long) length * Byte.SIZE);
        return isNullText(state.input.window(), start, length);
    }

    @Override
    ValueType type() {
        return content == Content.ELEMENTS ? new ValueType.Array(element.type()) : ValueType.Simple.TEXT;
    }

    private void visitText(BitInput input, int length, ValueVisitor visitor) {
        long bits = (long) length * Byte.SIZE;
        int start = input.load(bits);
        byte[] bytes = input.window();
        if (content == Content.TEXT_UP_TO_NUL) {
            int used = 0;
            while (used < length && bytes[start + used] != 0) {
                used++;
            }
            visitor.text(bytes, start, used);
        } else if (isNullText(bytes, start, length)) {
            visitor.nullValue();
        } else {
            visitor.text(bytes, start, length);
        }
        input.skip(bits);
    }

    private static boolean isNullText(byte[] bytes, int start, int length) {
        return length == NULL_TEXT.length && Arrays.equals(bytes, start, start + length, NULL_TEXT, 0, length);
    }

    private long length(DecodeState state) {
        return lengthField == null ? fixedLength : lengthField.value(state);
    }

    /** Sizes too large for any event count as variable, which keeps the arithmetic from overflowing. */
    private static long sizeOf(FieldReader element, long length) {
        if (length == 0) {
            return 0;
        }
        if (element.fixedBits <= 0 || element.fixedBits > MAX_BITS || length > MAX_BITS) {
            return VARIABLE;
        }
        long bits = alignUp(element.fixedBits, element.alignment) * (length - 1) + element.fixedBits;
        return bits > MAX_BITS ? VARIABLE : bits;
    }
}

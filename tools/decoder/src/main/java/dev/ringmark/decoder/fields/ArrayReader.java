package dev.ringmark.decoder.fields;

import dev.ringmark.decoder.ValueType;
import dev.ringmark.decoder.ValueVisitor;
import dev.ringmark.decoder.files.BitInput;
import dev.ringmark.decoder.files.StreamException;
import dev.ringmark.decoder.model.FieldRole;
import dev.ringmark.format.TextLayout;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads an array or a sequence, which is text if its elements are characters. */
public final class ArrayReader extends FieldReader implements RingmarkText {
    public enum Content {
        ELEMENTS,
        BLOB,
        /** A BLOB that repeats the uuid of the metadata. */
        UUID,
        TEXT_UP_TO_NUL,
        /** Text that may hold NULs, or stand for null. */
        RINGMARK_TEXT
    }

    private static final long MAX_BITS = (long) BitInput.MAX_HELD_BYTES * Byte.SIZE;
    private static final int MAX_EMPTY_ELEMENTS = 1024;
    private static final int NULL_TEXT_BYTES = TextLayout.nullBytes().length;
    private static final long NULL_TEXT = BitInput.word(Arrays.copyOf(TextLayout.nullBytes(), Long.BYTES), 0);

    private final FieldReader element;
    private final Content content;
    private final long fixedLength;
    private final @Nullable IntegerReader lengthField;

    public ArrayReader(FieldReader element, Content content, long length, int leastAlignment) {
        super(Math.max(element.alignment, leastAlignment), sizeOf(element, length));
        this.element = element;
        this.content = content;
        this.fixedLength = length;
        this.lengthField = null;
    }

    public ArrayReader(FieldReader element, Content content, IntegerReader lengthField, int leastAlignment) {
        super(Math.max(element.alignment, leastAlignment), VARIABLE);
        this.element = element;
        this.content = content;
        this.fixedLength = 0;
        this.lengthField = lengthField;
    }

    public @Nullable IntegerReader lengthField() {
        return lengthField;
    }

    @Override
    public @Nullable IntegerReader textLength() {
        return content == Content.RINGMARK_TEXT ? lengthField : null;
    }

    @Override
    Set<FieldRole> roles() {
        return content == Content.UUID ? Set.of(FieldRole.UUID) : Set.of();
    }

    public boolean holdsBytes() {
        return element instanceof IntegerReader && element.fixedBits == Byte.SIZE && element.alignment == Byte.SIZE;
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
        } else if (content == Content.BLOB || content == Content.UUID) {
            visitBytes(state, visitor, 0);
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

    @Override
    public boolean isNullText(DecodeState state) {
        int length = (int) length(state);
        int start = state.input.load((long) length * Byte.SIZE);
        return isNullText(state.input.window(), start, length);
    }

    @Override
    void addTo(ByteScan.Builder scan) {
        if (lengthField == null) {
            scan.giveUp();
        } else {
            scan.sequence(alignment, lengthField, element);
        }
    }

    @Override
    ValueType type() {
        return switch (content) {
            case ELEMENTS -> new ValueType.Array(element.type());
            case BLOB, UUID -> ValueType.Simple.BYTES;
            case TEXT_UP_TO_NUL, RINGMARK_TEXT -> ValueType.Simple.TEXT;
        };
    }

    private void visitText(BitInput input, int length, ValueVisitor visitor) {
        long bits = (long) length * Byte.SIZE;
        int start = input.load(bits);
        byte[] bytes = input.window();
        if (content == Content.TEXT_UP_TO_NUL) {
            visitor.text(bytes, start, BitInput.indexOfNul(bytes, start, start + length) - start);
        } else if (isNullText(bytes, start, length)) {
            visitor.nullValue();
        } else {
            visitor.text(bytes, start, length);
        }
        input.skip(bits);
    }

    private static boolean isNullText(byte[] bytes, int start, int length) {
        return length == NULL_TEXT_BYTES && (BitInput.word(bytes, start) & ~(-1L << (Byte.SIZE * length))) == NULL_TEXT;
    }

    long length(DecodeState state) {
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

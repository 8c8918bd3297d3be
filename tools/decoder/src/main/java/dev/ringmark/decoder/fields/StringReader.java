package dev.ringmark.decoder.fields;

import dev.ringmark.decoder.ValueType;
import dev.ringmark.decoder.ValueVisitor;
import dev.ringmark.decoder.files.BitInput;
import dev.ringmark.format.TextLayout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads text that ends with a NUL. */
public final class StringReader extends FieldReader implements RingmarkText {
    private static final int NULL_TEXT_BYTES = TextLayout.nullBytes().length;

    /** What is left of it in a string, with the NUL. */
    private static final int NULL_STRING_BITS = "null\0".length() * Byte.SIZE;

    private static final long NULL_STRING =
            BitInput.word(Arrays.copyOf(TextLayout.nullBytes(), Long.BYTES), 0) & ~(-1L << NULL_STRING_BITS);

    private final @Nullable IntegerReader formerLength;

    /** Babeltrace turns Ringmark's text into a string that is cut at its first NUL, and keeps its former length. */
    public StringReader(@Nullable IntegerReader formerLength) {
        super(Byte.SIZE, VARIABLE);
        this.formerLength = formerLength == null ? null : formerLength.keep();
    }

    @Override
    public @Nullable IntegerReader textLength() {
        return formerLength;
    }

    @Override
    public boolean isNullText(DecodeState state) {
        BitInput input = state.input;
        if (formerLength == null
                || formerLength.value(state) != NULL_TEXT_BYTES
                || input.remaining() < NULL_STRING_BITS) {
            return false;
        }
        input.load(NULL_STRING_BITS);
        return input.peek(0, NULL_STRING_BITS, false) == NULL_STRING;
    }

    @Override
    void scan(DecodeState state) {
        BitInput input = state.input;
        input.align(alignment);
        input.skip((input.lengthBeforeNul() + 1L) * Byte.SIZE);
    }

    @Override
    public void visit(DecodeState state, ValueVisitor visitor) {
        BitInput input = state.input;
        input.align(alignment);
        int length = input.lengthBeforeNul();
        long bits = (length + 1L) * Byte.SIZE;
        int start = input.load(bits);
        if (isNullText(state)) {
            visitor.nullValue();
        } else {
            visitor.text(input.window(), start, length);
        }
        input.skip(bits);
    }

    @Override
    void addTo(ByteScan.Builder scan) {
        scan.string();
    }

    @Override
    ValueType type() {
        return ValueType.Simple.TEXT;
    }

    @Override
    void copy(DecodeState state, BitOutput output) {
        state.input.align(alignment);
        output.align(alignment);
        output.copyBytes(state.input, state.input.lengthBeforeNul() + 1);
    }
}

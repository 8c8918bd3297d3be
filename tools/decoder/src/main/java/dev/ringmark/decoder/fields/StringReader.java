package dev.ringmark.decoder.fields;

import dev.ringmark.decoder.ValueType;
import dev.ringmark.decoder.ValueVisitor;
import dev.ringmark.decoder.files.BitInput;
import dev.ringmark.format.TextLayout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads text that ends with a NUL. */
public final class StringReader extends FieldReader implements RingmarkText {
    private static final byte[] NULL_TEXT = TextLayout.nullBytes();
    private static final int NULL_TEXT_BEFORE_NUL = "null".length();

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
                || formerLength.value(state) != NULL_TEXT.length
                || input.lengthBeforeNul() != NULL_TEXT_BEFORE_NUL) {
            return false;
        }
        int start = input.load((long) NULL_TEXT_BEFORE_NUL * Byte.SIZE);
        return Arrays.equals(input.window(), start, start + NULL_TEXT_BEFORE_NUL, NULL_TEXT, 0, NULL_TEXT_BEFORE_NUL);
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

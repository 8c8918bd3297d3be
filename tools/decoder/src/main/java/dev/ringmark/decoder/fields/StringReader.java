package dev.ringmark.decoder.fields;

import dev.ringmark.decoder.ValueType;
import dev.ringmark.decoder.ValueVisitor;
import dev.ringmark.decoder.files.BitInput;

/** Reads text that ends with a NUL. */
public final class StringReader extends FieldReader {
    public StringReader() {
        super(Byte.SIZE, VARIABLE);
    }

    @Override
    void scan(DecodeState state) {
        BitInput input = state.input;
        input.align(alignment);
        input.skip((input.lengthBeforeNul() + 1L) * Byte.SIZE);
    }

    @Override
    void visit(DecodeState state, ValueVisitor visitor) {
        BitInput input = state.input;
        input.align(alignment);
        int length = input.lengthBeforeNul();
        long bits = (length + 1L) * Byte.SIZE;
        int start = input.load(bits);
        visitor.text(input.window(), start, length);
        input.skip(bits);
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

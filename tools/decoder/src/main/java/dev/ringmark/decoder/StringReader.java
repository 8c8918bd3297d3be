package dev.ringmark.decoder;

/** Reads text that ends with a NUL. */
final class StringReader extends FieldReader {
    StringReader() {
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

package dev.ringmark.decoder;

/**
 * Decodes one field at one place in a layout. An event is first scanned, which finds its end and any damage; only a
 * caller that wants its values has it visited afterwards.
 */
abstract class FieldReader {
    static final long VARIABLE = -1;

    final int alignment;

    /** The size of every value, once aligned, or {@link #VARIABLE}. */
    final long fixedBits;

    FieldReader(int alignment, long fixedBits) {
        this.alignment = alignment;
        this.fixedBits = fixedBits;
    }

    /** Moves past the field, and keeps what later fields may depend on. */
    abstract void scan(DecodeState state);

    /** Moves past a field that was scanned before, and shows its value. */
    abstract void visit(DecodeState state, ValueVisitor visitor);

    abstract ValueType type();

    /** Moves past a field that no later field depends on, in one step if its size is fixed. */
    final void pass(DecodeState state) {
        if (fixedBits == VARIABLE) {
            scan(state);
        } else {
            state.input.align(alignment);
            state.input.skip(fixedBits);
        }
    }

    static long alignUp(long bits, int alignment) {
        return (bits + alignment - 1) & -alignment;
    }
}

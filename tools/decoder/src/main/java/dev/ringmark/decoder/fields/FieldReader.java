package dev.ringmark.decoder.fields;

import dev.ringmark.decoder.ValueType;
import dev.ringmark.decoder.ValueVisitor;

/**
 * Decodes one field at one place in a layout. An event is first scanned, which finds its end and any damage; it is
 * visited afterwards only if the caller wants its values.
 */
public abstract class FieldReader extends ScanStep {
    static final long VARIABLE = -1;

    final int alignment;

    /** The size of every value, once aligned, or {@link #VARIABLE}. */
    public final long fixedBits;

    FieldReader(int alignment, long fixedBits) {
        this.alignment = alignment;
        this.fixedBits = fixedBits;
    }

    /** Moves past a field that was scanned before, and passes its value to the visitor. */
    abstract void visit(DecodeState state, ValueVisitor visitor);

    abstract ValueType type();

    /** Moves past a field that was scanned before, and writes it with the padding that its new position needs. */
    abstract void copy(DecodeState state, BitOutput output);

    /** Whether it can be part of a {@link FixedRun}: its size is fixed, and any bits are valid. */
    boolean isFlat() {
        return false;
    }

    /** Registers with the run those integers of this flat field whose values are needed. */
    void listKept(long offset, FixedRun.Builder run) {}

    public static long alignUp(long bits, int alignment) {
        return (bits + alignment - 1) & -alignment;
    }
}

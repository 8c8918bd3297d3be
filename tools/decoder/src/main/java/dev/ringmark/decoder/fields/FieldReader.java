package dev.ringmark.decoder.fields;

import dev.ringmark.decoder.ValueType;
import dev.ringmark.decoder.ValueVisitor;
import dev.ringmark.decoder.model.FieldRole;
import java.util.Set;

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

    /** Scans up to the start of {@code target}, and returns true; or, if this field lacks it, scans it all. */
    public boolean scanUntil(FieldReader target, DecodeState state) {
        if (equals(target)) {
            state.input.align(alignment);
            return true;
        }
        scan(state);
        return false;
    }

    /** What the metadata says that it means. */
    Set<FieldRole> roles() {
        return Set.of();
    }

    /** Whether it can be part of a {@link FixedRun}: its size is fixed, and any bits are valid. */
    boolean isFlat() {
        return false;
    }

    /** Describes to the scan a field that is not flat. */
    void addTo(ByteScan.Builder scan) {
        scan.giveUp();
    }

    /** Registers with the run those integers of this flat field whose values are needed. */
    void listKept(long offset, FixedRun.Builder run) {}

    public static long alignUp(long bits, int alignment) {
        return (bits + alignment - 1) & -alignment;
    }
}

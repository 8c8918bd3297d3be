package dev.ringmark.decoder.fields;

import dev.ringmark.decoder.files.BitInput;

/** What decoding one stream has to remember from field to field. */
public final class DecodeState {
    public final BitInput input;

    /** The latest value of each integer field, where a sequence finds its length and a variant its tag. */
    public final long[] slots;

    public long eventId;

    /** A time stamp holds only the low bits: it advances this to the nearest value that ends with them, never back. */
    public long clockCycles;

    /** Zero-size array elements since the start of the scope. They take time but consume no input. */
    public int emptyElements;

    /** Where in the window a {@link ByteScan} found the event's fields. */
    public int fieldsIndex;

    public DecodeState(BitInput input, int slotCount) {
        this.input = input;
        slots = new long[slotCount];
    }
}

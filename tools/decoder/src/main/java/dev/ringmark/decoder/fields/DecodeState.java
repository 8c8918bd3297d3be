package dev.ringmark.decoder.fields;

import dev.ringmark.decoder.files.BitInput;

/** What decoding one stream has to remember from field to field. */
public final class DecodeState {
    public final BitInput input;

    /** The latest value of each integer field, where a sequence finds its length and a variant its tag. */
    final long[] slots;

    public long eventId;

    /** A time stamp moves it to the earliest value, not before the present one, that ends with its bits. */
    public long clockCycles;

    /** The array elements of no size since the start of a scope, which take time but no input. */
    public int emptyElements;

    public DecodeState(BitInput input, int slotCount) {
        this.input = input;
        slots = new long[slotCount];
    }
}

package dev.ringmark.decoder;

/** What decoding one stream has to remember from field to field. */
final class DecodeState {
    final BitInput input;

    /** The latest value of each integer field, where a sequence finds its length and a variant its tag. */
    final long[] slots;

    long eventId;
    long clockCycles;

    DecodeState(BitInput input, int slotCount) {
        this.input = input;
        slots = new long[slotCount];
    }

    /** Moves the clock to the earliest value, not before its present one, that ends with the given bits. */
    void advanceClock(long lowBits, int bits) {
        clockCycles += (lowBits - clockCycles) & (-1L >>> (Long.SIZE - bits));
    }
}

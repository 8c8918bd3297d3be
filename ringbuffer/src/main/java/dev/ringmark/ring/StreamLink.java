package dev.ringmark.ring;

/**
 * Which ring's packets a stream of the trace takes. The consumer keeps it in shared memory, so that its successor can
 * tell which packets are written. It is one word, and zero means the ring with the stream's own number.
 *
 * @param sequenceOffset what to add to a packet's sequence number in the ring to get the one in the stream
 */
public record StreamLink(int ring, long sequenceOffset) {
    private static final int RING_BITS = Integer.numberOfTrailingZeros(RingPlan.MAX_RINGS);

    /** The ring is not validated. */
    public static StreamLink of(RingFile file, int stream) {
        long word = file.streamLinkOf(stream);
        return new StreamLink(((int) word & (RingPlan.MAX_RINGS - 1)) ^ stream, word >> RING_BITS);
    }

    public void publish(RingFile file, int stream) {
        file.publishStreamLink(stream, sequenceOffset << RING_BITS | (ring ^ stream));
    }
}

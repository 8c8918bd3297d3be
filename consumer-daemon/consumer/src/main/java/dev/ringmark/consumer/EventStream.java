package dev.ringmark.consumer;

/**
 * One of a trace's event streams, which goes on from chunk to chunk. It takes the packets of one ring at a time, whose
 * lock guards it. Its volatile fields may be read without that, as a hint.
 */
final class EventStream {
    final int number;
    volatile RingDrainer source;

    /** The end of its last packet, or {@link Long#MAX_VALUE} if that was in a chunk before this consumer's first. */
    volatile long lastTimeNs;

    /** What to add to the sequence number of a packet of its source. */
    long sequenceOffset;

    EventStream(int number, RingDrainer source) {
        this.number = number;
        this.source = source;
    }
}

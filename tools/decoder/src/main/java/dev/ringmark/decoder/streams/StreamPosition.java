package dev.ringmark.decoder.streams;

/**
 * How far a stream has been read. It outlives a reader, so that the next one can continue in the same file or another.
 */
public final class StreamPosition {
    /** Whether the rest of a packet that is cut off may still come. */
    final boolean growing;

    /** In bits from the start of the file. */
    public long nextStart;

    /** Whether {@link #nextStart} may be inside a packet, so that the next has to be searched for. */
    public boolean needsResync;

    /** Whether a gap in the numbers of Ringmark's packets is damage, as no loss can account for it. */
    boolean gapsAreDamage;

    /** Whether the rest of the stream is later than the selected times. */
    boolean pastRange;

    /** Whether time may go back in the stream, so that an event past the selected times does not end it. */
    boolean mayGoBack;

    /** Whether no new packet has come in this file yet, so that the next may repeat one of the file before. */
    boolean mayRepeat;

    /** The time of the last event before the current packet. */
    long lastEventNs = Long.MIN_VALUE;

    long beginNs = Long.MIN_VALUE;
    long endNs = Long.MIN_VALUE;
    public long endCycles;

    /** Whether the next two fields are known. A chunk's first packet only repeats what earlier chunks have counted. */
    public boolean counted;

    long lostSoFar;
    public long nextSequence;

    /** The sum of the gaps in the numbers of packets that hold events. */
    public long missedPackets;

    public StreamPosition(boolean growing) {
        this.growing = growing;
    }

    /** Continues in the stream's next file. */
    public void enterFile() {
        nextStart = 0;
        needsResync = false;
        mayRepeat = true;
    }

    public StreamPosition copy() {
        StreamPosition copy = new StreamPosition(growing);
        copy.nextStart = nextStart;
        copy.needsResync = needsResync;
        copy.mayRepeat = mayRepeat;
        copy.beginNs = beginNs;
        copy.endNs = endNs;
        copy.endCycles = endCycles;
        copy.counted = counted;
        copy.lostSoFar = lostSoFar;
        copy.nextSequence = nextSequence;
        return copy;
    }
}

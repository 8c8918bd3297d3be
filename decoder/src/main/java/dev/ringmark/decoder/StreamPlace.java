package dev.ringmark.decoder;

/** How far a stream has been read. It outlasts a reader, so that the next can go on when the stream has grown. */
final class StreamPlace {
    /** Whether the rest of a packet that is cut off may still come. */
    final boolean growing;

    /** In bits from the start of the file. */
    long nextStart;

    /** Whether {@link #nextStart} may be inside a packet, so that the next has to be searched for. */
    boolean adrift;

    long endNs = Long.MIN_VALUE;

    /** Whether the next two are known. A chunk's first packet only repeats what earlier chunks have counted. */
    boolean counted;

    long lostSoFar;
    long nextSequence;

    /** The sum of the gaps in the numbers of packets that hold events. */
    long missedPackets;

    StreamPlace(boolean growing) {
        this.growing = growing;
    }
}

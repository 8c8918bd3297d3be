package dev.ringmark.decoder.streams;

import dev.ringmark.decoder.overlap.Coverage;
import java.util.List;

/** Adds streams to a cursor's heap when they are due. */
public interface StreamSource {
    /** Adds the streams that are due before the heap's earliest, and returns whether the earliest may be read now. */
    boolean prepareEarliest();

    /** Events before this time may be read without a call of {@link #prepareEarliest}. */
    default long preparedUntilNs() {
        return Long.MIN_VALUE;
    }

    /** Called when the heap has dropped this stream. */
    void ended(StreamReader stream);

    /** The size of the stream files, as far as it is known. */
    long streamBytes();

    /** What the traces hold beyond what is excluded. Empty when following live traces. */
    default Coverage coverage() {
        return new Coverage();
    }

    /** Empty when following live traces. */
    default List<StoredTrace> stored() {
        return List.of();
    }
}

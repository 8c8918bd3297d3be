package dev.ringmark.decoder.streams;

import java.util.List;

/** Puts streams into a cursor's heap when their turn comes. */
public interface StreamSource {
    /** Adds whatever belongs before the heap's earliest, and says whether that may be read now. */
    boolean prepareEarliest();

    /** The heap has dropped this stream. */
    void ended(StreamReader stream);

    /** The size of the stream files, as far as it is known. */
    long streamBytes();

    /** None while following. */
    default List<StoredTrace> stored() {
        return List.of();
    }
}

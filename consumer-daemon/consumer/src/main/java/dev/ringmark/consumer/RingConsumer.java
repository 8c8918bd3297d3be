package dev.ringmark.consumer;

import java.nio.file.Path;

/** What turns one recording's rings into a trace. */
sealed interface RingConsumer permits TraceWriter, FlightRecorder {
    /** The directory of its chunks or snapshots. */
    Path directory();

    /** Whether the ring file turned out to be cut short, after which only {@link #suspend} is left to do. */
    boolean isBroken();

    /** Saves what is left and removes the rings, once they are closed or their service is dead. Call it once. */
    Summary finish();

    /** Lets go of the trace, and leaves the rings for another consumer to go on with. */
    void suspend();
}

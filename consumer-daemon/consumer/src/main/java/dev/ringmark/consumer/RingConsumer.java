package dev.ringmark.consumer;

import java.nio.file.Path;

/** What turns one recording's rings into a trace. */
sealed interface RingConsumer permits TraceWriter, FlightRecorder {
    /** The directory of its chunks or snapshots. */
    Path directory();

    /** Whether the ring file was found truncated or overwritten. Then only call {@link #suspend}. */
    boolean isBroken();

    /** Saves what is left and removes the rings, once they are closed or their service is dead. Call it once. */
    Summary finish();

    /** Releases the trace, and leaves the rings for another consumer to resume. */
    void suspend();
}

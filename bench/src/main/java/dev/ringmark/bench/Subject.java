package dev.ringmark.bench;

import java.io.IOException;

/** One way to record an event, inside a {@link Worker}. */
interface Subject {
    /** One call. What it returns is added up, so that the compiler keeps it. */
    long call(long id, int qty);

    /** Waits for a consumer that would otherwise be at work during the next contender's turn. */
    default void settle() throws InterruptedException {}

    /** Ends the recording, and returns for how many calls it accounts. */
    long finish(long calls) throws IOException;
}

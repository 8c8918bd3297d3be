package dev.ringmark.bench;

import java.io.IOException;

/** One way to record an event, inside a {@link Worker}. */
interface Subject {
    /** One call. What it returns is added up, so that the compiler keeps it. */
    long call(long id, int qty);

    /** Waits until what was emitted has been consumed. */
    default void settle() throws InterruptedException {
        // More than Ringmark's consumer pauses. It and JFR's have until the other contenders have had their turns.
        Thread.sleep(12);
    }

    /** Ends the recording, and returns for how many calls it accounts. */
    long finish(long calls) throws IOException;
}

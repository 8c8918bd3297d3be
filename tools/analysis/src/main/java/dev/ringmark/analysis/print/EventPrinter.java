package dev.ringmark.analysis.print;

import java.io.IOException;

/** Prints a cursor's events. It may be called again when the cursor has more. */
public interface EventPrinter {
    /** Prints at most that many events, flushes, and returns how many. */
    long printUpTo(long maxEvents) throws IOException;
}

package dev.ringmark.daemon.kernel;

import java.io.IOException;

/** One way to learn what the scheduler does with a process. Times are on the kernel's clock. Not thread-safe. */
sealed interface EventSource extends AutoCloseable permits SwitchSource, RunQueueSource {
    /** How long after a time {@link #read} may be asked for the events up to it. */
    long delayNs();

    /**
     * Writes the events up to that time, as far as the ring has room. The {@link ThreadTable} must have what the
     * threads had said by then.
     *
     * @param flushes whether to write all that a reader needs to make sense of that time
     * @return how long to pause before the next call
     */
    long read(KernelEventWriter out, long untilNs, boolean flushes) throws IOException;

    /** Whether the last {@link #read} left events, because the ring was full. */
    boolean isBehind();

    /** Counts what the last {@link #read} left as lost. */
    void finish(KernelEventWriter out, long untilNs);

    @Override
    void close();
}

package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.spans.TimedSpan;
import dev.ringmark.decoder.TracedProcess;

/** One span that ended, on the thread that began it. */
public record Occurrence(
        String name, long id, TracedProcess process, long threadId, String threadName, long startNs, long durationNs)
        implements TimedSpan {
    long endNs() {
        return startNs + durationNs;
    }

    /** By what every cursor agrees on, which the process's index is not. */
    Place place() {
        return Place.of(process, threadId);
    }

    boolean holds(Occurrence other) {
        return startNs <= other.startNs
                && other.endNs() <= endNs()
                && threadId == other.threadId
                && process.equals(other.process);
    }
}

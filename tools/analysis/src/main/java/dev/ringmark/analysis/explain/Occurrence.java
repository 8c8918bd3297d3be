package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.spans.Operation;
import dev.ringmark.analysis.spans.RequestId;
import dev.ringmark.analysis.spans.TimedSpan;
import dev.ringmark.decoder.TracedProcess;
import org.jspecify.annotations.Nullable;

/** One span that ended, on the thread that began it. */
public record Occurrence(
        Operation operation,
        long id,
        TracedProcess process,
        long threadId,
        String threadName,
        @Nullable RequestId request,
        long startNs,
        long durationNs)
        implements TimedSpan {
    long endNs() {
        return startNs + durationNs;
    }

    boolean holds(Occurrence other) {
        boolean isRelated =
                (request != null && other.request != null) ? request.equals(other.request) : threadId == other.threadId;
        return isRelated && startNs <= other.startNs && other.endNs() <= endNs() && process.equals(other.process);
    }
}

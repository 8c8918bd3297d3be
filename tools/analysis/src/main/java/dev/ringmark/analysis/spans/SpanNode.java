package dev.ringmark.analysis.spans;

import dev.ringmark.analysis.events.HandOff;
import dev.ringmark.decoder.EventCursor;
import org.jspecify.annotations.Nullable;

/** A span or an instant, with its place in a call tree once {@link Nesting} has given it one. */
public class SpanNode implements TimedSpan {
    /** The end of a span that has not ended. */
    public static final long OPEN = Long.MAX_VALUE;

    public final SpanName name;
    public final ThreadKey thread;
    public final @Nullable RequestId request;
    private final long startNs;
    private long endNs;

    /** For a task, how it came to its thread. */
    public @Nullable HandOff handOff;

    /** For a request, the call that it answered. It must be among the nodes that are nested. */
    public @Nullable SpanNode calledBy;

    // Set by Nesting.
    @Nullable
    SpanNode parent;
    /** Its own request, or else that of its parent. */
    @Nullable
    RequestId inRequest;
    /** The nearest proxy at or above it whose target is not among those. */
    @Nullable
    SpanNode openProxy;

    int order;
    long assumedEndNs;
    /** Whether all spans that were running on its thread when it began are its ancestors. */
    boolean isStacked;

    boolean isMerged;

    /** An instant has an end that equals its start. */
    public SpanNode(SpanName name, ThreadKey thread, @Nullable RequestId request, long startNs, long endNs) {
        this.name = name;
        this.thread = thread;
        this.request = request;
        this.startNs = startNs;
        this.endNs = endNs;
    }

    /** When the span whose end the cursor is at began. Only a damaged duration reaches back past the earliest time. */
    public static long startOf(EventCursor end) {
        long startNs = end.timeNs() - end.spanDurationNs();
        return startNs > end.timeNs() ? Long.MIN_VALUE : startNs;
    }

    public final void endAfter(long durationNs) {
        long sumNs = startNs + durationNs;
        endNs = sumNs < startNs || sumNs == OPEN ? OPEN - 1 : sumNs;
    }

    @Override
    public final long startNs() {
        return startNs;
    }

    public final long endNs() {
        return endNs;
    }

    @Override
    public final long durationNs() {
        return endNs - startNs;
    }

    public final boolean isOpen() {
        return endNs == OPEN;
    }

    public final @Nullable SpanNode parent() {
        return parent;
    }

    /** Whether it is the target of a proxy above it, so that the two are one call. */
    public final boolean isMerged() {
        return isMerged;
    }

    /** Its nearest ancestor that is not {@link #isMerged merged}. */
    public final @Nullable SpanNode caller() {
        SpanNode caller = parent;
        while (caller != null && caller.isMerged) {
            caller = caller.parent;
        }
        return caller;
    }
}

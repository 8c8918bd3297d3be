package dev.ringmark.analysis.report;

import dev.ringmark.analysis.spans.CallPaths;
import dev.ringmark.analysis.spans.Operation;
import java.util.LinkedHashSet;
import java.util.Set;

/** Bounds the memory for the values of open spans. The oldest lose theirs first, since they have most likely leaked. */
final class OpenSpans {
    /** Values up to this size fit even with the most spans open, so the usual span needs no bookkeeping here. */
    private static final int SMALL_BYTES = 48;

    static final class Open {
        final CallPaths.Call call;
        final Operation operation;
        Row beginning;

        private Open(Row beginning, CallPaths.Call call, Operation operation) {
            this.operation = operation;
            this.call = call;
            this.beginning = beginning;
        }
    }

    private final Set<Open> large = new LinkedHashSet<>();
    private final long maxBytes;
    private long bytes;
    private long shed;

    OpenSpans(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    Open add(Row beginning, CallPaths.Call call, Operation operation) {
        Open open = new Open(beginning, call, operation);
        if (beginning.valueBytes() > SMALL_BYTES) {
            large.add(open);
            bytes += beginning.valueBytes();
        }
        while (bytes > maxBytes) {
            Open oldest = large.iterator().next();
            oldest.beginning = remove(oldest).withoutValues();
            shed++;
        }
        return open;
    }

    Row remove(Open open) {
        if (open.beginning.valueBytes() > SMALL_BYTES) {
            large.remove(open);
            bytes -= open.beginning.valueBytes();
        }
        return open.beginning;
    }

    /** Called for a beginning that is no longer tracked. */
    void drop(Open open) {
        shed += remove(open).values() == null ? 0 : 1;
    }

    /** How many spans lost their values. */
    long shed() {
        return shed;
    }
}

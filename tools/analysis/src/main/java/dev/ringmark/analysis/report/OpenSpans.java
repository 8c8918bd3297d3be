package dev.ringmark.analysis.report;

import dev.ringmark.analysis.spans.CallPaths;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Bounds the values that open spans hold. The oldest lose theirs first, since those have most likely leaked. */
final class OpenSpans {
    /** As many of these as can be open at once still fit, so the usual span costs nothing here. */
    private static final int SMALL_BYTES = 48;

    static final class Open {
        final CallPaths.@Nullable Frame frame;
        Row beginning;

        private Open(Row beginning, CallPaths.@Nullable Frame frame) {
            this.frame = frame;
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

    Open add(Row beginning, CallPaths.@Nullable Frame frame) {
        Open open = new Open(beginning, frame);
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

    /** For a beginning that is no longer followed. */
    void drop(Open open) {
        shed += remove(open).values() == null ? 0 : 1;
    }

    /** How many spans lost their values. */
    long shed() {
        return shed;
    }
}

package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.spans.CallPaths;
import org.jspecify.annotations.Nullable;

/** What the second pass finds in one span. */
final class Inside {
    private static final int MAX_PATHS = 2000;

    final Occurrence span;
    final CallPaths<Inside> paths = new CallPaths<>(MAX_PATHS);
    final Delays delays;

    /** Typical spans need none. */
    final boolean wantsValues;

    String values = "";

    /** The values of its end, if that is an event of its own. */
    @Nullable
    String result;

    @Nullable
    String failure;

    @Nullable
    String traceId;

    long lost;

    Inside(Occurrence span, boolean wantsValues) {
        this.span = span;
        this.wantsValues = wantsValues;
        delays = new Delays(span);
    }

    /** The values of a beginning, and then those of its end. */
    static @Nullable String join(@Nullable String values, @Nullable String result) {
        return result == null ? values : values == null || values.isEmpty() ? result : values + " " + result;
    }

    boolean holdsStart(long timeNs) {
        return timeNs >= span.startNs() && timeNs < span.endNs();
    }

    void finish() {
        paths.finish(MAX_PATHS);
    }
}

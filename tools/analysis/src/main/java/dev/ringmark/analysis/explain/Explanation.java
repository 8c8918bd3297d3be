package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.events.JvmEvent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why one span was slow. A typical time is the mean over a few spans of its name from around their median, or {@link
 * #NO_TYPICAL}. Values and the failure are fit for a terminal; other text is as it was traced.
 *
 * @param count of the spans with its name
 * @param calls itself, and then each path before its callees
 * @param cause a phrase for what added most to the typical time
 * @param notes on what it may lack
 */
public record Explanation(
        Occurrence span,
        long count,
        @Nullable String failure,
        @Nullable String traceId,
        List<Call> calls,
        List<Delay> delays,
        String cause,
        List<String> notes) {
    /** No other span has its name. */
    public static final long NO_TYPICAL = -1;

    /** The calls on one path, with the values of the longest. */
    public record Call(
            int depth,
            String name,
            long calls,
            long totalNs,
            long ownNs,
            long typicalNs,
            long typicalOwnNs,
            String values) {}

    /** Waits or pauses that are alike, by their overlap with the span. */
    public record Delay(
            JvmEvent longest,
            long count,
            long totalNs,
            long typicalNs,
            @Nullable Owner owner) {}

    /**
     * The thread that kept a monitor.
     *
     * @param span its innermost one that fills half of the wait
     * @param waitedIn what it waited for itself, for {@code waitedNs} of that time
     */
    public record Owner(
            String thread,
            long threadId,
            @Nullable String span,
            @Nullable JvmEvent waitedIn,
            long waitedNs) {}

    public long typicalNs() {
        return calls.get(0).typicalNs();
    }
}

package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.events.JvmEvent;
import dev.ringmark.analysis.spans.Operation;
import dev.ringmark.analysis.spans.RequestId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why one span was slow. A typical figure is the mean over a few spans of its operation from around their median.
 * Values and the failure are fit for a terminal; other text is as it was traced.
 *
 * @param count of the spans of its operation
 * @param parts the largest first; they add up to its duration
 * @param cause the part that added most to the typical time, as a phrase
 * @param calls itself, and then each path before its callees
 * @param notes on what it may lack
 */
public record Explanation(
        Occurrence span,
        long count,
        @Nullable String failure,
        List<Part> parts,
        String cause,
        List<Path> calls,
        List<Delay> delays,
        List<String> notes) {
    /** In place of a typical figure or a count. */
    public static final long UNKNOWN = -1;

    /**
     * The calls on one path.
     *
     * @param ownNs outside their callees, and outside the time that went to a parallel call
     * @param values those of the longest
     */
    public record Path(
            int depth,
            Operation operation,
            long calls,
            long totalNs,
            long ownNs,
            long typicalCalls,
            long typicalNs,
            long typicalOwnNs,
            String values,
            boolean valuesDiffer) {}

    /**
     * Waits or pauses that are alike, by their time in the span.
     *
     * @param subject that of all, or empty if they differ
     * @param owner during the longest
     */
    public record Delay(
            JvmEvent longest,
            String subject,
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

    /**
     * Requests of one operation that had a pool's connections or threads during a wait for one.
     *
     * @param operation null for work that the trace ties to no request
     * @param longest the one of them that had them longest
     */
    public record PoolUser(
            @Nullable Operation operation,
            long requests,
            long ns,
            @Nullable RequestId longest) {
        String title() {
            return operation == null ? "work outside known requests" : operation.title();
        }
    }

    public long typicalNs() {
        return calls.get(0).typicalNs();
    }
}

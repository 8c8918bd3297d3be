package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.spans.Operation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A share of the mean duration of some spans.
 *
 * @param key is equal for the same share of other spans, also in other traces
 * @param text says what it is, and is not escaped yet
 * @param count of the calls, waits or pauses in a span; 0 for time that cannot be counted
 * @param ns in a span; for calls, without their callees
 * @param parts what the time of calls divides into
 */
public record MeanPart(Key key, String text, double count, double ns, List<MeanPart> parts) {
    /**
     * Has nothing that changes from one run or build to the next, such as a line number.
     *
     * @param operation of the calls, or null for a part that is not calls
     */
    public record Key(Part.Kind kind, @Nullable Operation operation, String event, String site) {}
}

package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.text.Labels;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A share of an operation's own time, estimated from its CPU samples.
 *
 * @param code the narrowest package, class or method that most of these samples were in
 * @param caller the service's own frame that called it; null if the code is the service's, or none is known
 * @param ofSamples how many the whole own time has
 * @param frames the most frequent stack
 */
public record HotCode(
        String code,
        @Nullable String caller,
        long ns,
        long typicalNs,
        int samples,
        int ofSamples,
        List<String> frames) {
    /** Fewer samples than this are no ground for a conclusion. */
    public static final int LEAST_SAMPLES = 5;

    /** As in {@code java.util.regex, called from com.shop.Search.find:42 (96 of 98 samples)}. */
    public String describe() {
        return code + (caller == null ? "" : ", called from " + caller) + " (" + Labels.count(samples) + " of "
                + Labels.count(ofSamples) + " samples)";
    }

    long excessNs() {
        return ns - Math.max(0, typicalNs);
    }
}

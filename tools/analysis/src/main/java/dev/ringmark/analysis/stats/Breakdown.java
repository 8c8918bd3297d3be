package dev.ringmark.analysis.stats;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * How events are to be grouped and measured. A field of a nested record is named as in {@code order.qty}.
 *
 * @param by the field whose values make the groups, or null for one group for each event name
 * @param histogram whether each group gets a distribution
 * @param measured the field of that distribution, or null for the durations of spans
 */
public record Breakdown(
        @Nullable String by, boolean histogram, @Nullable String measured) {
    public static final Breakdown NONE = new Breakdown(null, false, null);

    /** Throws {@link IllegalArgumentException} for what cannot be a field's name. */
    public Breakdown {
        if (by != null && !isFieldName(by) && !FieldPicker.CONTEXT.contains(by)) {
            throw new IllegalArgumentException("cannot group by \"" + by + "\"; name one field, or one of "
                    + String.join(", ", FieldPicker.CONTEXT));
        }
        if (measured != null && !isFieldName(measured)) {
            throw new IllegalArgumentException("cannot make a histogram of \"" + measured + "\"; name one field");
        }
    }

    public boolean isAskedFor() {
        return by != null || histogram;
    }

    boolean measuresSpans() {
        return histogram && measured == null;
    }

    private static boolean isFieldName(String name) {
        return Arrays.stream(name.split("\\.", -1)).allMatch(part -> part.matches("\\w+"));
    }
}

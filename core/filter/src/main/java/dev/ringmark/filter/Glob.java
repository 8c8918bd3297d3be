package dev.ringmark.filter;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pattern in which {@code *} matches any text. Matching takes the first occurrence of each literal part, so it never
 * backtracks, and it allocates nothing.
 *
 * @param start what comes before the first star
 * @param middle the parts between stars
 * @param end what comes after the last star, or null if there is no star
 */
@SuppressWarnings("ArrayRecordComponent") // A record, so that the JIT compiler constant-folds its components.
public record Glob(String start, String[] middle, @Nullable String end) {
    /** Every star is a wildcard; there is no escape. */
    public static Glob of(String pattern) {
        return ofParts(List.of(pattern.split("\\*", -1)));
    }

    static Glob ofParts(List<String> parts) {
        int last = parts.size() - 1;
        String[] middle = parts.subList(Math.min(1, last), last).toArray(new String[0]);
        return new Glob(parts.get(0), middle, last == 0 ? null : parts.get(last));
    }

    /** The text, if it has no star. */
    public @Nullable String exact() {
        return end == null ? start : null;
    }

    public boolean matches(String text) {
        if (end == null) {
            return text.equals(start);
        }
        return text.startsWith(start) && matchesAfterStart(text, end);
    }

    private boolean matchesAfterStart(String text, String ending) {
        int matched = start.length();
        for (String part : middle) {
            int found = text.indexOf(part, matched);
            if (found < 0) {
                return false;
            }
            matched = found + part.length();
        }
        return text.length() - ending.length() >= matched && text.endsWith(ending);
    }
}

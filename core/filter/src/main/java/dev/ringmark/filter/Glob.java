package dev.ringmark.filter;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Text in which {@code *} stands for any text. Matching takes each literal part at its first place, so it never
 * backtracks, and it allocates nothing.
 *
 * @param start what comes before the first star
 * @param middle the parts between stars
 * @param end what comes after the last star, or null if there is no star
 */
@SuppressWarnings("ArrayRecordComponent") // A record so that the JIT compiler takes its components for constants.
public record Glob(String start, String[] middle, @Nullable String end) {
    /** For a pattern with no way to write a star itself. */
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

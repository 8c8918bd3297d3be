package dev.ringmark.options;

import dev.ringmark.filter.Glob;
import java.util.ArrayList;
import java.util.List;

/**
 * The events that a recording wants: those whose name matches a pattern, or all if there is none, less those that match
 * an exclusion. In a pattern {@code *} stands for any text, and a leading {@code !} makes it an exclusion.
 */
public record EventSelection(List<String> patterns) {
    public static final EventSelection ALL = new EventSelection(List.of());

    private static final String EXCLUDE = "!";

    public EventSelection {
        patterns = List.copyOf(patterns);
    }

    /** Each of {@code lists} holds patterns separated by commas. */
    public static EventSelection parse(List<String> lists) {
        List<String> patterns = new ArrayList<>();
        for (String list : lists) {
            int before = patterns.size();
            for (String written : list.split(",", -1)) {
                String pattern = written.strip();
                if (pattern.equals(EXCLUDE)) {
                    throw new IllegalArgumentException("\"" + list + "\" has a ! with no pattern after it");
                } else if (pattern.startsWith(EXCLUDE)) {
                    patterns.add(EXCLUDE + pattern.substring(1).strip());
                } else if (!pattern.isEmpty()) {
                    patterns.add(pattern);
                }
            }
            if (patterns.size() == before) {
                throw new IllegalArgumentException("\"" + list + "\" holds no pattern; write one like shop:*");
            }
        }
        return new EventSelection(patterns);
    }

    /** This selection without the events that the patterns in {@code lists} match. */
    public EventSelection excluding(List<String> lists) {
        List<String> all = new ArrayList<>(patterns);
        for (String pattern : parse(lists).patterns) {
            all.add(pattern.startsWith(EXCLUDE) ? pattern : EXCLUDE + pattern);
        }
        return new EventSelection(all);
    }

    /** Whether any pattern is not an exclusion. */
    public boolean hasInclusion() {
        for (String pattern : patterns) {
            if (!pattern.startsWith(EXCLUDE)) {
                return true;
            }
        }
        return false;
    }

    boolean excludes(String name) {
        for (String pattern : patterns) {
            if (pattern.startsWith(EXCLUDE) && matches(pattern.substring(1), name)) {
                return true;
            }
        }
        return false;
    }

    public boolean selects(String name) {
        boolean anyInclusion = false;
        boolean included = false;
        for (String pattern : patterns) {
            if (!pattern.startsWith(EXCLUDE)) {
                anyInclusion = true;
                included = included || matches(pattern, name);
            } else if (matches(pattern.substring(1), name)) {
                return false;
            }
        }
        return included || !anyInclusion;
    }

    public static boolean matches(String pattern, String name) {
        return pattern.indexOf('*') < 0
                ? pattern.equals(name)
                : Glob.of(pattern).matches(name);
    }
}

package dev.ringmark.filter;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Finds what someone who mistyped a name or a pattern may have meant. */
public final class NearestNames {
    private static final int SHOWN = 3;
    private static final int MAX_CHARS = 255;

    private NearestNames() {}

    /** The end of a message, such as {@code "; nearest: a, b"}, or nothing if there are no names. */
    public static String suggest(String wanted, Collection<String> names) {
        String pattern =
                wanted.substring(0, Math.min(wanted.length(), MAX_CHARS)).toLowerCase(Locale.ROOT);
        Map<String, Integer> distances = new TreeMap<>();
        for (String name : names) {
            distances.put(name, distance(pattern, name.toLowerCase(Locale.ROOT)));
        }
        List<String> nearest = distances.entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .limit(SHOWN)
                .map(Map.Entry::getKey)
                .toList();
        return nearest.isEmpty() ? "" : "; nearest: " + String.join(", ", nearest);
    }

    /** The edit distance from the pattern to the name, where a star matches any text at no cost. */
    private static int distance(String pattern, String name) {
        int[] row = new int[name.length() + 1];
        Arrays.setAll(row, length -> length);
        for (int i = 0; i < pattern.length(); i++) {
            char wanted = pattern.charAt(i);
            int step = wanted == '*' ? 0 : 1;
            int diagonal = row[0];
            row[0] += step;
            for (int j = 1; j < row.length; j++) {
                int replaced = diagonal + (wanted == name.charAt(j - 1) ? 0 : step);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + step);
            }
        }
        return row[name.length()];
    }
}

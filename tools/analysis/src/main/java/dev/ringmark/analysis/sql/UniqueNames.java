package dev.ringmark.analysis.sql;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Hands out names that differ by more than case, since SQL and some file systems ignore case. */
final class UniqueNames {
    private static final int MAX_PLAIN_CHARS = 120;

    /** For each name that is taken, the last numeric suffix that was tried. */
    private final Map<String, Integer> taken = new HashMap<>();

    /** Returns false if the name is taken already. */
    boolean take(String name) {
        return taken.putIfAbsent(fold(name), 1) == null;
    }

    /** The name itself if it is free, or else with the first free number from {@code _2} on. */
    String takeLike(String name) {
        String unique = name;
        while (!take(unique)) {
            unique = name + "_" + taken.merge(fold(name), 1, Integer::sum);
        }
        return unique;
    }

    static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    /** DuckDB's parser stops at a NUL, and takes no empty name. */
    static String usable(String name) {
        return name.isEmpty() ? "_" : name.replace('\0', '\uFFFD');
    }

    /** Has only ASCII letters, digits and underscores, and is short enough for a file. */
    static String plain(String name) {
        String plain = usable(name).replaceAll("[^A-Za-z0-9_]", "_");
        return plain.substring(0, Math.min(plain.length(), MAX_PLAIN_CHARS));
    }

    static String identifier(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    static String literal(String text) {
        return '\'' + text.replace("'", "''") + '\'';
    }
}

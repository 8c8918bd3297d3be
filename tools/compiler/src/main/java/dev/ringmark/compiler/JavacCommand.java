package dev.ringmark.compiler;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The command line of this process, if it is javac. The supported API gives a plug-in none of the options. */
final class JavacCommand {
    private static final Pattern WORD = Pattern.compile("(?:[^\\s\"']++|\"[^\"]*+\"|'[^']*+')++");
    private static final Pattern QUOTED = Pattern.compile("\"([^\"]*)\"|'([^']*)'");
    private static final int MAX_SPACES_IN_VALUE = 32;

    private final List<String> words = new ArrayList<>();
    private final boolean sourceLauncher;

    /** Takes the main class and its arguments, joined by spaces. */
    JavacCommand(String command, String moreOptions) {
        List<String> given = List.of(command.split(" ", -1));
        sourceLauncher = given.get(0).contains("com.sun.tools.javac.launcher.");
        if (given.get(0).endsWith("com.sun.tools.javac.Main")) {
            addQuoted(moreOptions);
            words.addAll(given);
            for (int i = 0; i < given.size(); i++) {
                if (given.get(i).startsWith("@")) {
                    readings(given, i, 1).forEach(this::addArgumentFile);
                }
            }
        }
    }

    static JavacCommand ofThisProcess() {
        return new JavacCommand(
                System.getProperty("sun.java.command", ""),
                Objects.requireNonNullElse(System.getenv("JDK_JAVAC_OPTIONS"), ""));
    }

    static @Nullable Path pathOf(String text) {
        try {
            return Path.of(text).toAbsolutePath();
        } catch (InvalidPathException notAPath) {
            return null;
        }
    }

    boolean isSourceLauncher() {
        return sourceLauncher;
    }

    /** Every possible value of the options: a space may be part of a value or end it. */
    List<String> valuesOf(String... options) {
        List<String> values = new ArrayList<>();
        for (int i = 0; i < words.size(); i++) {
            for (String option : options) {
                if (words.get(i).equals(option)) {
                    values.addAll(readings(words, i + 1, 0));
                } else if (words.get(i).startsWith(option + "=")) {
                    values.addAll(readings(words, i, option.length() + 1));
                }
            }
        }
        return values;
    }

    private static List<String> readings(List<String> words, int first, int skippedChars) {
        List<String> readings = new ArrayList<>();
        for (int end = first + 1; end <= Math.min(words.size(), first + 1 + MAX_SPACES_IN_VALUE); end++) {
            if (end > first + 1 && words.get(end - 1).matches("-\\S+|.*\\.java")) {
                break;
            }
            readings.add(String.join(" ", words.subList(first, end)).substring(skippedChars));
        }
        return readings;
    }

    private void addArgumentFile(String name) {
        Path file = pathOf(name);
        try {
            if (file != null && Files.isRegularFile(file)) {
                addQuoted(
                        new String(Files.readAllBytes(file), Charset.defaultCharset()).replaceAll("(?m)^\\s*#.*", ""));
            }
        } catch (IOException ignored) {
            // javac has read it already. Without it the other places are tried, and a note says if none is right.
        }
    }

    private void addQuoted(String text) {
        WORD.matcher(text)
                .results()
                .map(MatchResult::group)
                .forEach(word ->
                        words.add(QUOTED.matcher(word).replaceAll("$1$2").replace("\\\\", "\\")));
    }
}

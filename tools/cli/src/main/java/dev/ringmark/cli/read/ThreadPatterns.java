package dev.ringmark.cli.read;

import dev.ringmark.decoder.Selection;
import dev.ringmark.options.EventSelection;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Selects threads by their ids, or by patterns for their names. */
final class ThreadPatterns implements Selection.Threads {
    private static final int MAX_REMEMBERED_NAMES = 10_000;

    private final long[] ids;
    private final EventSelection names;
    private final Map<String, Boolean> answers = new HashMap<>();

    /** Each list has ids, as {@code 18} or {@code #18}, and patterns, separated by commas. */
    ThreadPatterns(List<String> lists) {
        List<String> words = EventSelection.parse(lists).patterns();
        ids = words.stream()
                .filter(ThreadPatterns::isId)
                .mapToLong(word -> Long.parseLong(word.replace("#", "")))
                .sorted()
                .toArray();
        names = new EventSelection(words.stream().filter(word -> !isId(word)).toList());
    }

    @Override
    public boolean test(long id, @Nullable String name) {
        if (Arrays.binarySearch(ids, id) >= 0) {
            return true;
        }
        if (answers.size() == MAX_REMEMBERED_NAMES) {
            answers.clear();
        }
        return !names.patterns().isEmpty() && answers.computeIfAbsent(name == null ? "" : name, names::selects);
    }

    private static boolean isId(String word) {
        return word.matches("#?\\d{1,18}");
    }
}

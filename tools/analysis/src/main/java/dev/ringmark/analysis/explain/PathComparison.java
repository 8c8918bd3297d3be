package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.spans.Operation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToLongFunction;

/** Sets the call paths of a slow span beside those of typical ones, and picks the paths that are worth a line. */
final class PathComparison {
    private static final int MAX_PATHS = 30;

    /** Shorter paths are left out, but for the span's own children. */
    private static final int LEAST_PERCENT = 1;

    private record Step(Profile.Calls calls, List<Profile.Calls> typical, int depth) {}

    private PathComparison() {}

    static List<Explanation.Path> of(Profile slow, List<Profile> typical) {
        Set<Profile.Calls> shown = choose(slow.rootPath());
        List<Explanation.Path> paths = new ArrayList<>();
        ArrayDeque<Step> work = new ArrayDeque<>();
        work.push(new Step(
                slow.rootPath(), typical.stream().map(Profile::rootPath).toList(), 0));
        while (!work.isEmpty()) {
            Step step = work.pop();
            Profile.Calls calls = step.calls();
            paths.add(new Explanation.Path(
                    step.depth(),
                    calls.operation,
                    calls.count,
                    calls.totalNs,
                    calls.ownNs,
                    mean(step.typical(), typical.size(), path -> path.count),
                    mean(step.typical(), typical.size(), path -> path.totalNs),
                    mean(step.typical(), typical.size(), path -> path.ownNs),
                    calls.longest.call.values,
                    calls.valuesDiffer));
            calls.callees.values().stream()
                    .filter(shown::contains)
                    .sorted(Comparator.comparingLong(callee -> callee.totalNs))
                    .forEach(callee ->
                            work.push(new Step(callee, calleesOf(step.typical(), callee.operation), step.depth() + 1)));
        }
        return paths;
    }

    /** Over {@code count} spans, of which those that are not in the list have 0. */
    static <T> long mean(List<T> some, int count, ToLongFunction<T> figure) {
        return count == 0
                ? Explanation.UNKNOWN
                : Math.round(some.stream()
                                .mapToDouble(one -> (double) figure.applyAsLong(one))
                                .sum()
                        / count);
    }

    /** Those with the most own time, and all that lead to them: in a deep stack the answer is at the bottom. */
    private static Set<Profile.Calls> choose(Profile.Calls root) {
        Map<Profile.Calls, Profile.Calls> callers = new HashMap<>();
        List<Profile.Calls> all = new ArrayList<>(List.of(root));
        for (int i = 0; i < all.size(); i++) {
            for (Profile.Calls callee : all.get(i).callees.values()) {
                if (callee.totalNs >= root.totalNs / 100 * LEAST_PERCENT || i == 0) {
                    callers.put(callee, all.get(i));
                    all.add(callee);
                }
            }
        }
        all.sort(Comparator.comparingLong(path -> -path.ownNs));
        Set<Profile.Calls> shown = new HashSet<>();
        for (int i = 0; i < all.size() && shown.size() < MAX_PATHS; i++) {
            Profile.Calls path = all.get(i);
            while (path != null && shown.add(path)) {
                path = callers.get(path);
            }
        }
        return shown;
    }

    private static List<Profile.Calls> calleesOf(List<Profile.Calls> callers, Operation operation) {
        return callers.stream()
                .map(caller -> caller.callees.get(operation))
                .filter(Objects::nonNull)
                .toList();
    }
}

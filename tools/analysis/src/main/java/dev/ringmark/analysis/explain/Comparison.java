package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.spans.CallTree;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;

/** Sets the calls of a slow span beside those of typical ones, and picks the paths that are worth a line. */
final class Comparison {
    private static final int MAX_CALLS = 30;

    /** Shorter paths are left out, but for the span's own children. */
    private static final int LEAST_PERCENT = 1;

    private record Path(CallTree tree, List<CallTree> typical, int depth) {}

    private final IntFunction<String> names;
    private final int typicalCount;
    private final Set<CallTree> shown = new HashSet<>();

    private Comparison(IntFunction<String> names, int typicalCount) {
        this.names = names;
        this.typicalCount = typicalCount;
    }

    static List<Explanation.Call> of(Inside slow, List<Inside> typical, IntFunction<String> names) {
        Comparison comparison = new Comparison(names, typical.size());
        CallTree root = rootOf(slow);
        comparison.choose(root);
        return comparison.list(
                new Path(root, typical.stream().map(Comparison::rootOf).toList(), 0), slow.span.name());
    }

    private static CallTree rootOf(Inside inside) {
        CallTree root = inside.paths.root();
        root.calls = 1;
        root.totalNs = (double) inside.span.durationNs();
        root.note = Inside.join(inside.values, inside.result);
        return root;
    }

    /** Those with the most own time, and all that lead to them: in a deep stack the answer is at the bottom. */
    private void choose(CallTree root) {
        Map<CallTree, CallTree> callers = new HashMap<>();
        List<CallTree> all = new ArrayList<>(List.of(root));
        for (int i = 0; i < all.size(); i++) {
            for (CallTree callee : all.get(i).callees()) {
                if (callee.totalNs >= root.totalNs * LEAST_PERCENT / 100 || i == 0) {
                    callers.put(callee, all.get(i));
                    all.add(callee);
                }
            }
        }
        all.sort(Comparator.comparingDouble(tree -> -ownNs(tree)));
        for (int i = 0; i < all.size() && shown.size() < MAX_CALLS; i++) {
            CallTree tree = all.get(i);
            while (tree != null && shown.add(tree)) {
                tree = callers.get(tree);
            }
        }
    }

    private List<Explanation.Call> list(Path root, String rootName) {
        List<Explanation.Call> calls = new ArrayList<>();
        ArrayDeque<Path> work = new ArrayDeque<>(List.of(root));
        while (!work.isEmpty()) {
            Path path = work.pop();
            calls.add(new Explanation.Call(
                    path.depth(),
                    path.depth() == 0 ? rootName : names.apply(path.tree().name),
                    path.tree().calls,
                    (long) path.tree().totalNs,
                    (long) ownNs(path.tree()),
                    mean(path.typical(), tree -> tree.totalNs),
                    mean(path.typical(), Comparison::ownNs),
                    Objects.requireNonNullElse(path.tree().note, "")));
            path.tree().callees().stream()
                    .filter(shown::contains)
                    .sorted(Comparator.comparingDouble(callee -> callee.totalNs))
                    .forEach(callee ->
                            work.push(new Path(callee, namesakes(path.typical(), callee.name), path.depth() + 1)));
        }
        return calls;
    }

    private static List<CallTree> namesakes(List<CallTree> callers, int name) {
        return callers.stream()
                .flatMap(caller -> caller.callees().stream())
                .filter(callee -> callee.name == name)
                .toList();
    }

    private long mean(List<CallTree> trees, ToDoubleFunction<CallTree> time) {
        return typicalCount == 0
                ? Explanation.NO_TYPICAL
                : (long) (trees.stream().mapToDouble(time).sum() / typicalCount);
    }

    /** Spans that end on other threads may overlap, and add up to more than their caller. */
    private static double ownNs(CallTree tree) {
        return Math.max(
                0,
                tree.totalNs
                        - tree.callees().stream()
                                .mapToDouble(callee -> callee.totalNs)
                                .sum());
    }
}

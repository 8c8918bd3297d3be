package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.events.JvmEvent;
import dev.ringmark.analysis.spans.Operation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Averages the profiles of spans of one operation, into parts that add up to their mean duration. */
final class MeanParts {
    /** A frame's line or an address's port. */
    private static final Pattern TRAILING_NUMBER = Pattern.compile(":\\d+(?=\\)?$)");

    private static final class Total {
        final String text;
        final Map<MeanPart.Key, Total> parts = new LinkedHashMap<>();
        long count;
        double ns;

        Total(String text) {
            this.text = text;
        }
    }

    private final Map<MeanPart.Key, Total> totals = new LinkedHashMap<>();

    private MeanParts() {}

    /** Without {@code separatesWaits}, waits and pauses count as own time of the call that they are in. */
    static List<MeanPart> of(List<SpanTree> trees, boolean separatesWaits) {
        MeanParts mean = new MeanParts();
        for (SpanTree tree : trees) {
            Profile profile = new Profile(tree);
            mean.countCalls(profile);
            if (separatesWaits) {
                profile.parts.forEach((key, sum) -> mean.add(profile, key, sum));
            } else {
                mean.addAsOwnTime(profile);
            }
        }
        return divide(mean.totals, trees.size());
    }

    private void countCalls(Profile profile) {
        for (SpanTree.Node node : profile.tree.calls()) {
            Total calls = callsOf(profile, node.operation);
            if (calls != null) {
                calls.count++;
            }
        }
    }

    private void addAsOwnTime(Profile profile) {
        Deque<Profile.Calls> paths = new ArrayDeque<>(List.of(profile.rootPath()));
        while (!paths.isEmpty()) {
            Profile.Calls path = paths.remove();
            Profile.Sum sum = new Profile.Sum();
            sum.ns = path.ownNs;
            add(profile, new Profile.Key(Part.Kind.OWN, path.operation, "", ""), sum);
            paths.addAll(path.callees.values());
        }
    }

    private void add(Profile profile, Profile.Key key, Profile.Sum sum) {
        Total calls = key.operation() == null ? null : callsOf(profile, key.operation());
        String site = TRAILING_NUMBER.matcher(key.site()).replaceFirst("");
        Total part = (calls == null ? totals : calls.parts)
                .computeIfAbsent(
                        new MeanPart.Key(key.kind(), null, key.event(), site), first -> new Total(textOf(key, sum)));
        part.count += sum.events.size();
        part.ns += (double) sum.ns;
        if (calls != null) {
            calls.ns += (double) sum.ns;
        }
    }

    /** Null for the operation of the span itself, whose parts stand alone. */
    private @Nullable Total callsOf(Profile profile, Operation operation) {
        Profile.Calls calls = profile.byOperation.get(operation);
        if (calls == null || operation.equals(profile.tree.root().operation)) {
            return null;
        }
        Part.Kind kind = calls.longest.call.waitsForPool() ? Part.Kind.POOL : Part.Kind.CALLS;
        return totals.computeIfAbsent(
                new MeanPart.Key(kind, operation, "", ""), first -> new Total(textOf(kind, operation)));
    }

    private static String textOf(Part.Kind kind, Operation operation) {
        if (kind == Part.Kind.CALLS) {
            return "calls of " + operation.title();
        }
        return (operation.name().text().equals(Call.QUEUE) ? "the queue of " : "the wait for a connection of ")
                + operation.label();
    }

    private static String textOf(Profile.Key key, Profile.Sum sum) {
        if (sum.events.isEmpty()) {
            String what = key.kind().name().toLowerCase(Locale.ROOT).replace('_', ' ') + " time";
            return what + (key.event().isEmpty() ? "" : " " + key.event()) + at(key.site());
        }
        JvmEvent longest = PartComparison.longestOf(sum);
        return (longest.name() + " " + longest.subject()).strip()
                + (key.site().equals(longest.subject()) ? "" : at(key.site()));
    }

    private static String at(String site) {
        return site.isEmpty() ? "" : " at " + site;
    }

    private static List<MeanPart> divide(Map<MeanPart.Key, Total> totals, int spans) {
        List<MeanPart> parts = new ArrayList<>();
        totals.forEach((key, total) -> parts.add(new MeanPart(
                key, total.text, (double) total.count / spans, total.ns / spans, divide(total.parts, spans))));
        return parts;
    }
}

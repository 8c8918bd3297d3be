package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.events.JvmEvent;
import dev.ringmark.analysis.spans.Operation;
import dev.ringmark.analysis.text.Labels;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sets the parts of a slow span beside those of typical ones, and puts them into words. */
final class PartComparison {
    private static final int MAX_PARTS = 8;

    /** Fewer calls than this are not slow for their number. */
    private static final int MANY_CALLS = 5;

    private final Profile slow;
    private final List<Profile> typical;
    private final Function<JvmEvent, Explanation.@Nullable Owner> owners;
    private final Function<Call, List<Explanation.PoolUser>> poolUsers;

    PartComparison(
            Profile slow,
            List<Profile> typical,
            Function<JvmEvent, Explanation.@Nullable Owner> owners,
            Function<Call, List<Explanation.PoolUser>> poolUsers) {
        this.poolUsers = poolUsers;
        this.slow = slow;
        this.typical = typical;
        this.owners = owners;
    }

    static JvmEvent longestOf(Profile.Sum sum) {
        return Collections.max(
                        sum.events.entrySet(),
                        Map.Entry.<JvmEvent, Long>comparingByValue()
                                .thenComparingLong(entry -> entry.getKey().startNs()))
                .getKey();
    }

    /** The largest first. Those under a hundredth of the span are one part. */
    List<Part> parts() {
        Map<Operation, Long> timeByOperation = new HashMap<>();
        slow.parts.forEach((key, sum) -> {
            if (key.operation() != null) {
                timeByOperation.merge(key.operation(), sum.ns, Long::sum);
            }
        });
        long durationNs = slow.rootPath().totalNs;
        long leastNs = durationNs / 100;
        List<Part> parts = new ArrayList<>();
        Set<Operation> counted = new HashSet<>();
        timeByOperation.forEach((operation, ns) -> {
            if (ns >= leastNs && callsOf(operation).longest.call.waitsForPool()) {
                counted.add(operation);
                parts.add(poolWaitOf(operation, ns));
            } else if (ns >= leastNs && isSlowForItsNumber(operation, ns)) {
                counted.add(operation);
                parts.add(callsOf(operation, ns));
            }
        });
        slow.parts.forEach((key, sum) -> {
            if (sum.ns >= leastNs && !counted.contains(key.operation())) {
                parts.add(partOf(key, sum));
            }
        });
        parts.sort(Comparator.comparingLong(Part::ns).reversed().thenComparing(Part::text));
        parts.subList(Math.min(parts.size(), MAX_PARTS), parts.size()).clear();
        long restNs = durationNs - parts.stream().mapToLong(Part::ns).sum();
        if (restNs > 0 || parts.isEmpty()) {
            parts.add(new Part(
                    Part.Kind.REST,
                    "smaller parts",
                    "",
                    restNs,
                    Explanation.UNKNOWN,
                    null,
                    0,
                    Explanation.UNKNOWN,
                    null,
                    List.of(),
                    Part.Sampled.NOTHING));
        }
        return parts;
    }

    /** The waits and pauses, the largest first. */
    Stream<Explanation.Delay> delays(Predicate<Profile.Key> wanted) {
        return slow.parts.entrySet().stream()
                .filter(part -> !part.getValue().events.isEmpty() && wanted.test(part.getKey()))
                .sorted(Comparator.comparingLong(part -> -part.getValue().ns))
                .map(part -> delayOf(part.getKey(), part.getValue()));
    }

    /** As in {@code jvm:monitor_enter Ledger, held by auditor}. */
    static String describe(Explanation.Delay delay) {
        Explanation.Owner owner = delay.owner();
        return delay.longest().name()
                + (delay.subject().isEmpty() ? "" : " " + delay.subject())
                + (delay.count() == 1 ? "" : " (" + Labels.count(delay.count()) + " times)")
                + (owner == null
                        ? ""
                        : (delay.count() == 1 ? ", held by " : ", the longest time held by ") + owner.thread());
    }

    /** No call stands out, and there are more of them than typical by a larger factor than each is slower. */
    private boolean isSlowForItsNumber(Operation operation, long ns) {
        Profile.Calls calls = callsOf(operation);
        if (calls.count < MANY_CALLS || calls.longest.call.durationNs() >= calls.totalNs / 2) {
            return false;
        }
        double typicalCalls = typical.stream()
                .mapToLong(one -> one.countOf(operation))
                .average()
                .orElse(0);
        double more = (double) calls.count / typicalCalls;
        double longer = (double) ns / (double) Math.max(1, typicalOf(one -> one.timeOf(operation)));
        return typicalCalls == 0 || (more >= 2 && more >= longer / more);
    }

    private Part callsOf(Operation operation, long ns) {
        long typicalCalls = typicalOf(one -> one.countOf(operation));
        long count = callsOf(operation).count;
        String place = Labels.count(count) + " calls of " + placeOf(operation);
        String text = place + (typicalCalls == Explanation.UNKNOWN ? "" : ", typically " + Labels.count(typicalCalls));
        Explanation.Delay largestWait =
                delays(key -> operation.equals(key.operation())).findFirst().orElse(null);
        return new Part(
                Part.Kind.CALLS,
                text,
                place,
                ns,
                typicalOf(one -> one.timeOf(operation)),
                operation,
                count,
                typicalCalls,
                largestWait,
                List.of(),
                Part.Sampled.NOTHING);
    }

    private Part poolWaitOf(Operation operation, long ns) {
        Profile.Calls calls = callsOf(operation);
        boolean isQueue = operation.name().text().equals(Call.QUEUE);
        List<Explanation.PoolUser> users = poolUsers.apply(calls.longest.call);
        String text = (isQueue ? "the queue of " : "the wait for a connection of ")
                + operation.label()
                + (calls.count == 1 ? "" : " (" + Labels.count(calls.count) + " times)")
                + (users.isEmpty()
                        ? ""
                        : (isQueue ? ", which ran tasks of " : ", held by ")
                                + users.get(0).title())
                + (calls.longest.served == null ? "" : ", in " + describeServed(calls.longest.served));
        return new Part(
                Part.Kind.POOL,
                text,
                "",
                ns,
                typicalOf(one -> one.timeOf(operation)),
                operation,
                calls.count,
                typicalOf(one -> one.countOf(operation)),
                null,
                users,
                Part.Sampled.NOTHING);
    }

    private Part partOf(Profile.Key key, Profile.Sum sum) {
        Operation operation = key.operation();
        Explanation.Delay delay = sum.events.isEmpty() ? null : delayOf(key, sum);
        long count = operation == null ? 0 : callsOf(operation).count;
        String place =
                operation == null ? "" : (count == 1 ? "" : Labels.count(count) + " calls of ") + placeOf(operation);
        String text;
        if (delay != null) {
            text = describe(delay) + (place.isEmpty() ? "" : ", in " + place);
        } else if (key.kind() == Part.Kind.UNKNOWN) {
            text = "unknown work, while its thread was in spans that the trace does not tie to it";
        } else if (key.kind() == Part.Kind.PREEMPTED) {
            text = "preempted, waiting for a CPU" + (slow.hasAllStates ? "" : " (at least)");
        } else if (key.kind() == Part.Kind.BLOCKED) {
            text = "blocked with no wait that the JVM reported, in " + place;
        } else {
            Evidence evidence = slow.tree.evidence;
            SpanTree.Node longest = callsOf(Objects.requireNonNull(operation)).longest;
            boolean hidesWaits = !longest.lane.evidence().unseenIn(longest.call).isEmpty();
            text = (slow.hasAllStates ? "running time" : "own time" + (hidesWaits ? " or unseen waits" : ""))
                    + (evidence.calls.boundNs() < 0 ? "" : " or short calls") + " in " + place;
        }
        long typicalCalls = operation == null ? Explanation.UNKNOWN : typicalOf(one -> one.countOf(operation));
        return new Part(
                key.kind(),
                text,
                place,
                sum.ns,
                typicalOf(one -> one.timeOf(key)),
                operation,
                count,
                typicalCalls,
                delay,
                List.of(),
                Part.Sampled.NOTHING);
    }

    private String placeOf(Operation operation) {
        Profile.Calls calls = callsOf(operation);
        SpanTree.Node node = calls.longest;
        if (node.served != null) {
            return (node.equals(node.served) ? "" : operation.title() + ", in ") + describeServed(node.served);
        }
        return operation.title()
                + (calls.count == 1 && !node.lane.equals(slow.tree.root().lane) ? " on " + node.call.threadName : "");
    }

    private String describeServed(SpanTree.Node served) {
        SpanTree.Node client = Objects.requireNonNull(served.caller);
        String from = client.lane.equals(slow.tree.root().lane) ? "" : " from " + client.call.threadName;
        return served.operation.title()
                + (client.served == null
                        ? ", which it called" + from
                        : ", which " + client.served.operation.title() + " called");
    }

    private Explanation.Delay delayOf(Profile.Key key, Profile.Sum sum) {
        JvmEvent longest = longestOf(sum);
        boolean isOneSubject =
                sum.events.keySet().stream().allMatch(event -> event.subject().equals(longest.subject()));
        return new Explanation.Delay(
                longest,
                isOneSubject ? longest.subject() : "",
                sum.events.size(),
                sum.ns,
                typicalOf(one -> one.timeOf(key)),
                owners.apply(longest));
    }

    private Profile.Calls callsOf(Operation operation) {
        return Objects.requireNonNull(slow.byOperation.get(operation));
    }

    private long typicalOf(ToLongFunction<Profile> figure) {
        return PathComparison.mean(typical, typical.size(), figure);
    }
}

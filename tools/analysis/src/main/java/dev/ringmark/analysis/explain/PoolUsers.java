package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.events.HandOff;
import dev.ringmark.analysis.events.PoolRelease;
import dev.ringmark.analysis.events.RemoteCall;
import dev.ringmark.analysis.events.ThreadIdentity;
import dev.ringmark.analysis.spans.Operation;
import dev.ringmark.analysis.spans.Operations;
import dev.ringmark.analysis.spans.RequestId;
import dev.ringmark.analysis.spans.SpanPairs;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.Selection;
import dev.ringmark.decoder.TracedProcess;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The requests that had a pool's connections or threads during one wait for them. */
final class PoolUsers {
    private static final int MAX_REQUESTS = 10_000;
    private static final int MAX_REMEMBERED = 100_000;
    private static final int SHOWN = 3;

    private static final class Use {
        long ns;

        @Nullable
        Operation operation;
    }

    private final Call wait;
    private final ThreadIdentity process;
    /** By request; null stands for work outside any. */
    private final Map<@Nullable RequestId, Use> uses = new HashMap<>();

    PoolUsers(Call wait, TracedProcess process) {
        this.wait = wait;
        this.process = ThreadIdentity.of(process);
    }

    /** A pass of its own. A request's operation is known only at its end, which may come before or after the use. */
    static void investigate(Collection<PoolUsers> all, EventCursor cursor) {
        Operations operations = new Operations(cursor, List.of());
        Map<RequestId, Operation> latestRequests = new LinkedHashMap<>();
        SpanPairs<Operation> pairs = new SpanPairs<>(new SpanPairs.Listener<>() {
            @Override
            public Operation began(EventCursor beginning) {
                return operations.of(beginning);
            }

            @Override
            public void finished(EventCursor end, @Nullable Operation begun) {
                Operation operation = begun == null ? operations.of(end) : operations.complete(begun, end);
                RequestId request = RequestId.of(end);
                if (operation.name().text().equals(HandOff.TASK)) {
                    all.forEach(
                            one -> one.add(Call.QUEUE, operation.label(), end.spanDurationNs(), end, latestRequests));
                } else if (request != null) {
                    all.forEach(one -> one.name(request, operation, end));
                    latestRequests.put(request, operation);
                    if (latestRequests.size() > MAX_REMEMBERED) {
                        latestRequests.remove(latestRequests.keySet().iterator().next());
                    }
                }
            }
        });
        cursor.select(new Selection()
                .named(name ->
                        RemoteCall.isServer(name) || name.equals(HandOff.TASK) || name.equals(PoolRelease.NAME)));
        while (cursor.next()) {
            PoolRelease release = cursor.loss() == null ? PoolRelease.read(cursor) : null;
            if (release != null) {
                all.forEach(
                        one -> one.add(PoolRelease.CONNECT, release.pool(), release.heldNs(), cursor, latestRequests));
            } else if (cursor.loss() == null) {
                pairs.add(cursor);
            }
        }
    }

    /** The longest users. There are none unless they had the pool for half of the wait, since opening a connection takes time too. */
    List<Explanation.PoolUser> longest() {
        if (uses.values().stream().mapToLong(use -> use.ns).sum() < wait.durationNs() / 2) {
            return List.of();
        }
        Map<Optional<Operation>, List<Map.Entry<@Nullable RequestId, Use>>> byOperation = uses.entrySet().stream()
                .collect(Collectors.groupingBy(use -> Optional.ofNullable(use.getValue().operation)));
        return byOperation.entrySet().stream()
                .map(group -> new Explanation.PoolUser(
                        group.getKey().orElse(null),
                        group.getValue().size(),
                        group.getValue().stream()
                                .mapToLong(use -> use.getValue().ns)
                                .sum(),
                        Collections.max(group.getValue(), Comparator.comparingLong(use -> use.getValue().ns))
                                .getKey()))
                .sorted(Comparator.comparingLong(user -> -user.ns()))
                .limit(SHOWN)
                .toList();
    }

    private void add(
            String kindOfWait, String pool, long durationNs, EventCursor end, Map<RequestId, Operation> known) {
        long overlapNs = Math.min(end.timeNs(), wait.endNs()) - Math.max(end.timeNs() - durationNs, wait.startNs());
        if (overlapNs > 0
                && kindOfWait.equals(wait.name.text())
                && pool.equals(wait.operation.label())
                && process.equals(ThreadIdentity.of(end.process()))
                && uses.size() < MAX_REQUESTS) {
            RequestId request = RequestId.of(end);
            Use use = uses.computeIfAbsent(request, first -> new Use());
            use.ns += overlapNs;
            use.operation = use.operation == null ? known.get(request) : use.operation;
        }
    }

    private void name(RequestId request, Operation operation, EventCursor end) {
        Use use = uses.isEmpty() ? null : uses.get(request);
        if (use != null && process.equals(ThreadIdentity.of(end.process()))) {
            use.operation = operation;
        }
    }
}

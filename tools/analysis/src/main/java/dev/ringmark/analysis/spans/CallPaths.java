package dev.ringmark.analysis.spans;

import dev.ringmark.analysis.events.HandOff;
import dev.ringmark.decoder.EventCursor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinTask;
import org.jspecify.annotations.Nullable;

/**
 * Sums the time of every span by its path: its operation and those of its ancestors. A span's parent is known only once the
 * spans around it have ended, so spans are held, and nested in batches of bounded size. Another thread does that while the
 * next batch fills, so the results are valid only after {@link #finish}.
 */
public final class CallPaths {
    /** One span, from its beginning until it is counted. */
    public static final class Call extends SpanNode {
        final boolean lacksBeginning;
        int number;

        /** Whether its end may still add to its operation, as a request's does with the route. */
        boolean isUnsettled;

        @Nullable
        CallTree tree;

        int depth;
        boolean isDue;

        // Kept apart until the batch with its end is counted, since an earlier batch may be nesting it as open.
        private int numberAtEnd;
        private long durationAtEndNs;

        private Call(EventCursor event, Operation operation, long startNs, boolean lacksBeginning) {
            super(operation.name(), ThreadKey.of(event), RequestId.of(event), startNs, OPEN);
            this.lacksBeginning = lacksBeginning;
            handOff = HandOff.read(event);
        }

        void takeEnd() {
            number = numberAtEnd;
            isUnsettled = false;
            endAfter(durationAtEndNs);
        }
    }

    private final Map<Operation, Integer> numbers = new HashMap<>();
    private final List<Operation> operations = new ArrayList<>();
    private final PathCounter counter;
    private final int batchSize;
    private PathCounter.Batch batch = new PathCounter.Batch();
    private @Nullable ForkJoinTask<?> counting;

    /** Spans that have ended and are not yet due to be counted. */
    private int held;

    public CallPaths(int batchSize, int maxNodes) {
        this.batchSize = batchSize;
        counter = new PathCounter(maxNodes);
    }

    /** The caller bounds the number of operations. */
    public Call began(EventCursor beginning, Operation operation) {
        Call call = new Call(beginning, operation, beginning.timeNs(), false);
        call.number = numberOf(operation);
        call.isUnsettled = !beginning.definition().operation().isEmpty();
        batch.begun().add(call);
        if (batch.begun().size() > Math.max(batchSize, SpanPairs.MAX_IN_FLIGHT)) {
            counter.add(takeBatch());
        }
        return call;
    }

    /** Takes null for a span whose beginning was not seen. */
    public void ended(EventCursor end, @Nullable Call beginning, Operation operation) {
        Call call = beginning == null ? new Call(end, operation, SpanNode.startOf(end), true) : beginning;
        call.numberAtEnd = beginning == null || call.isUnsettled ? numberOf(operation) : call.number;
        call.durationAtEndNs = end.spanDurationNs();
        batch.ended().add(call);
        if (++held >= batchSize) {
            PathCounter.Batch full = takeBatch();
            int latest = batchSize / 4;
            held = latest;
            counting = ForkJoinTask.adapt(() -> {
                        counter.add(full);
                        counter.countAllBut(latest);
                    })
                    .fork();
        }
    }

    /** For a span that is no longer followed. */
    public void drop(Call call) {
        batch.dropped().add(call);
    }

    /** A span that never ended has no call, and the time of the calls inside it. */
    public void finish(int keptNodes) {
        counter.add(takeBatch());
        counter.finish(keptNodes);
    }

    public void halve() {
        counter.prune(counter.nodes / 2);
    }

    public CallTree root() {
        return counter.root;
    }

    public Operation operationOf(CallTree tree) {
        return operations.get(tree.name);
    }

    /** Paths with less total time than this were dropped when memory ran out; 0 if none were. */
    public long leastNs() {
        return counter.leastNs;
    }

    /** How many single-event spans came after spans that ended during them had already been counted. */
    public long incomplete() {
        return counter.incomplete;
    }

    /** A proxy gets the number of its target. */
    private int numberOf(Operation operation) {
        Operation shown = operation.name().isProxy()
                ? new Operation(SpanName.plain(operation.name().text()), operation.label())
                : operation;
        return numbers.computeIfAbsent(shown, first -> {
            operations.add(first);
            return operations.size() - 1;
        });
    }

    /** Waits until the counter is free for it. */
    private PathCounter.Batch takeBatch() {
        if (counting != null) {
            counting.join();
        }
        PathCounter.Batch taken = batch;
        batch = new PathCounter.Batch();
        return taken;
    }
}

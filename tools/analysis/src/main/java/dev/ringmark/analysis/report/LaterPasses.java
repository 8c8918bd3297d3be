package dev.ringmark.analysis.report;

import dev.ringmark.analysis.explain.Explainer;
import dev.ringmark.analysis.explain.Explanation;
import dev.ringmark.analysis.spans.RequestId;
import dev.ringmark.analysis.states.ThreadStates;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.TraceException;
import dev.ringmark.format.Durations;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What needs the first pass's results: the explanations, the listed requests, threads' states and the samples. */
final class LaterPasses {
    final CallLinks links;
    final RequestRows requests;
    final ThreadTimes requestTimes;
    final StateSegments states;
    SampleProfiles samples;
    List<Explanation> explanations = List.of();

    /** Why there are no explanations, if they could not be read. */
    @Nullable
    String notExplained;

    private final NameCounts names;
    private boolean droppedSamples;

    private LaterPasses(TraceDigest digest, EventCursor cursor) {
        names = digest.names;
        List<ListedSpan> listed = ListedSpan.choose(digest);
        Set<RequestId> ids = listed.stream()
                .map(ListedSpan::request)
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
        links = CallLinks.find(cursor, ids, digest.sample.rows().size() == digest.sample.offered());
        requests = new RequestRows(digest, listed, links);
        requests.read(cursor);
        requestTimes = requests.times();
        states = new StateSegments(digest, requestTimes, digest.limits.cells() / 4);
        if (digest.switches > 0) {
            ThreadStates.read(cursor, states::add);
        }
        samples = new SampleProfiles(names, requestTimes, digest.limits.cells() / 8);
    }

    /** The explanations have cursors of their own, so another thread reads those meanwhile. */
    static LaterPasses of(TraceDigest digest, EventCursor cursor, Explainer.Traces again) throws IOException {
        FutureTask<List<Explanation>> explaining = new FutureTask<>(() -> Explainer.explain(digest.candidates, again));
        Thread thread = new Thread(explaining, "ringmark-explain");
        thread.setDaemon(true);
        thread.start();
        LaterPasses passes = new LaterPasses(digest, cursor);
        try {
            passes.explanations = explaining.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while the slowest spans were being explained");
        } catch (ExecutionException e) {
            if (e.getCause() instanceof TraceException goneMeanwhile) {
                passes.notExplained = String.valueOf(goneMeanwhile.getMessage());
            } else if (e.getCause() instanceof Error error) {
                throw error;
            } else {
                throw new IllegalStateException(e.getCause());
            }
        }
        // Only now, since the heap may not hold these and the explanations' evidence together.
        if (!digest.sampleKinds.isEmpty()) {
            passes.samples.read(cursor, digest.operations, digest.sampleKinds);
        }
        return passes;
    }

    /** Goes with {@link TraceDigest#shrink}. */
    void shrink(int round) {
        if (round >= 3) {
            states.clear();
            droppedSamples |= !samples.isEmpty();
            samples = new SampleProfiles(names, requestTimes, 0);
        }
        if (round >= 4) {
            requests.halve();
        }
        if (round >= 8) {
            explanations = explanations.subList(0, explanations.size() / 2);
        }
    }

    /** One sentence for each way in which the page holds less than the trace. */
    List<String> aggregation() {
        List<String> ways = new ArrayList<>(samples.aggregation());
        if (droppedSamples) {
            ways.add("The JVM's samples did not fit. For flame graphs, run ringmark export --format collapsed.");
        }
        if (states.lacksSome()) {
            ways.add("Some of the threads' states did not fit, and show as unknown.");
        } else if (states.stepNs() > 0) {
            ways.add("Threads' states of under " + Durations.rounded(states.stepNs())
                    + " are joined and shown by their shares, first outside the listed requests.");
        }
        return ways;
    }
}

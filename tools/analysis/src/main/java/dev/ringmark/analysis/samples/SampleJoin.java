package dev.ringmark.analysis.samples;

import dev.ringmark.analysis.events.Sample;
import dev.ringmark.analysis.events.ThreadIdentity;
import dev.ringmark.analysis.spans.BoundedOperations;
import dev.ringmark.analysis.spans.Operation;
import dev.ringmark.analysis.spans.RequestId;
import dev.ringmark.analysis.spans.SpanNode;
import dev.ringmark.analysis.spans.SpanPairs;
import dev.ringmark.decoder.EventCursor;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Counts samples towards groups of spans, in one pass. A span has the samples of its thread during it. The outermost
 * span of a request also has those of the request's other threads. Samples are written late, so they are read ahead of
 * the spans, and held until newer ones displace them.
 *
 * @param <S> what the caller keeps of a sample
 * @param <G> a group of spans, which counts a sample once however many of them it falls in
 */
public final class SampleJoin<S, G> {
    private static final int MAX_HELD = 50_000;
    private static final long READ_AHEAD_NS = 30_000_000_000L;

    public interface Listener<S, G> {
        /** Called once for each sample. */
        S read(ResolvedSample sample);

        /** Called once for each chosen span, with the cursor at its end. */
        List<G> groupsOf(Operation operation, EventCursor end);

        void count(G group, S sample);
    }

    private record Request(ThreadIdentity process, RequestId id) {}

    private record Begun(
            Operation operation, long threadId, @Nullable Request request, boolean isOutermost) {}

    private record Ended<G>(List<G> groups, long startNs, long endNs) {}

    private final class Held {
        final S kept;
        final ThreadSamples thread;
        final long timeNs;
        final List<G> countedIn = new ArrayList<>(0);

        @Nullable
        Request request;

        Held(S kept, ThreadSamples thread, long timeNs) {
            this.kept = kept;
            this.thread = thread;
            this.timeNs = timeNs;
        }
    }

    private final class ThreadSamples {
        final ThreadIdentity identity;
        final TreeMap<Long, List<Held>> byTime = new TreeMap<>();

        ThreadSamples(ThreadIdentity identity) {
            this.identity = identity;
        }
    }

    /** A request with spans that have not ended. A task may end just after the request that waited for it. */
    private final class Running {
        int spans;

        @Nullable
        Ended<G> outermost;
    }

    private final SampleFeed feed;
    private final ChosenSpans spans;
    private final BoundedOperations operations;
    private final Listener<S, G> listener;
    private final ArrayDeque<Held> held = new ArrayDeque<>();
    private final ArrayDeque<Long> aheadNs = new ArrayDeque<>();
    private final Map<ThreadIdentity, ThreadSamples> byThread = new HashMap<>();
    private final Map<Request, List<Held>> byRequest = new HashMap<>();
    private final Map<Request, Running> running = new HashMap<>();
    private boolean feedEnded;
    private long forgottenUpToNs = Long.MIN_VALUE;
    private long partialSpans;

    public SampleJoin(SampleFeed feed, ChosenSpans spans, BoundedOperations operations, Listener<S, G> listener) {
        this.feed = feed;
        this.spans = spans;
        this.operations = operations;
        this.listener = listener;
    }

    /** Returns how many spans lasted for more samples than can be held, and may lack their earliest. */
    public long run() {
        SpanPairs<Begun> pairs = new SpanPairs<>(new Joining());
        for (EventCursor event = spans.next(); event != null; event = spans.next()) {
            readAhead(event.timeNs());
            pairs.add(event);
        }
        running.forEach((request, unfinished) -> countRequest(request, unfinished.outermost));
        for (ResolvedSample rest = feedEnded ? null : feed.next(); rest != null; rest = feed.next()) {
            var unused = listener.read(rest);
        }
        return partialSpans;
    }

    private void readAhead(long nowNs) {
        while (!feedEnded) {
            while (!aheadNs.isEmpty() && aheadNs.element() <= nowNs) {
                aheadNs.remove();
            }
            if (aheadNs.size() >= MAX_HELD / 2 || (!aheadNs.isEmpty() && aheadNs.getLast() - nowNs > READ_AHEAD_NS)) {
                return;
            }
            ResolvedSample next = feed.next();
            feedEnded = next == null;
            if (next != null) {
                aheadNs.add(feed.writtenNs());
                hold(next);
            }
        }
    }

    private void hold(ResolvedSample resolved) {
        Sample sample = resolved.sample();
        ThreadSamples thread =
                byThread.computeIfAbsent(ThreadIdentity.of(sample.process(), sample.threadId()), ThreadSamples::new);
        Held added = new Held(listener.read(resolved), thread, sample.timeNs());
        thread.byTime.computeIfAbsent(added.timeNs, first -> new ArrayList<>(1)).add(added);
        held.add(added);
        if (held.size() > MAX_HELD) {
            forget(held.remove());
        }
    }

    private void forget(Held oldest) {
        forgottenUpToNs = Math.max(forgottenUpToNs, oldest.timeNs);
        oldest.thread.byTime.computeIfPresent(oldest.timeNs, (time, all) -> without(all, oldest));
        if (oldest.thread.byTime.isEmpty()) {
            byThread.remove(oldest.thread.identity);
        }
        if (oldest.request != null) {
            byRequest.computeIfPresent(oldest.request, (request, all) -> without(all, oldest));
        }
    }

    private @Nullable List<Held> without(List<Held> all, Held one) {
        all.remove(one);
        return all.isEmpty() ? null : all;
    }

    private void countThread(ThreadIdentity identity, @Nullable Request request, Ended<G> span) {
        ThreadSamples thread = byThread.get(identity);
        if (thread == null || (request == null && span.groups.isEmpty())) {
            return;
        }
        for (List<Held> simultaneous :
                thread.byTime.subMap(span.startNs, span.endNs).values()) {
            for (Held sample : simultaneous) {
                // Inner spans end first, so this is the request of the innermost.
                if (sample.request == null && request != null) {
                    sample.request = request;
                    byRequest
                            .computeIfAbsent(request, first -> new ArrayList<>(1))
                            .add(sample);
                }
                if (request == null || request.equals(sample.request)) {
                    count(span, sample);
                }
            }
        }
    }

    private void countRequest(Request request, @Nullable Ended<G> outermost) {
        if (outermost != null && !outermost.groups.isEmpty()) {
            for (Held sample : byRequest.getOrDefault(request, List.of())) {
                if (outermost.startNs <= sample.timeNs && sample.timeNs < outermost.endNs) {
                    count(outermost, sample);
                }
            }
        }
    }

    private void count(Ended<G> span, Held sample) {
        for (G group : span.groups) {
            if (!sample.countedIn.contains(group)) {
                sample.countedIn.add(group);
                listener.count(group, sample.kept);
            }
        }
    }

    private static @Nullable Request requestOf(EventCursor event) {
        RequestId id = RequestId.of(event);
        return id == null ? null : new Request(ThreadIdentity.of(event.process()), id);
    }

    private final class Joining implements SpanPairs.Listener<Begun> {
        @Override
        public Begun began(EventCursor event) {
            Request request = requestOf(event);
            boolean isOutermost =
                    request != null && running.computeIfAbsent(request, first -> new Running()).spans++ == 0;
            return new Begun(operations.of(event), event.threadId(), request, isOutermost);
        }

        @Override
        public void finished(EventCursor end, @Nullable Begun begun) {
            Operation operation = operations.ended(end, begun == null ? null : begun.operation);
            List<G> groups = spans.isChosen() ? listener.groupsOf(operation, end) : List.of();
            Ended<G> span = new Ended<>(groups, SpanNode.startOf(end), end.timeNs());
            partialSpans += !groups.isEmpty() && span.startNs <= forgottenUpToNs ? 1 : 0;
            Request request = begun == null ? requestOf(end) : begun.request;
            // The thread of a span that ended elsewhere did other things meanwhile.
            if (begun == null || begun.threadId == end.threadId()) {
                countThread(ThreadIdentity.of(end.process(), end.threadId()), request, span);
            }
            Running ofRequest = request == null ? null : running.get(request);
            if (begun != null && ofRequest != null) {
                ofRequest.outermost = begun.isOutermost ? span : ofRequest.outermost;
                forgot(begun);
            } else if (request != null && ofRequest == null) {
                countRequest(request, span);
            }
        }

        @Override
        public void forgot(Begun begun) {
            Request request = begun.request;
            Running ofRequest = request == null ? null : running.get(request);
            if (request != null && ofRequest != null && --ofRequest.spans == 0) {
                running.remove(request);
                countRequest(request, ofRequest.outermost);
            }
        }
    }
}

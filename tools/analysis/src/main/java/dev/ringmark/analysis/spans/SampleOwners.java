package dev.ringmark.analysis.spans;

import dev.ringmark.analysis.events.Sample;
import dev.ringmark.analysis.events.ThreadIdentity;
import dev.ringmark.decoder.EventCursor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells for which span each of some samples was taken. That is the outermost one around it on its thread, or with
 * request ids the longest of that request. Samples are written late, so this needs a pass after theirs.
 */
public final class SampleOwners {
    /** A request that ended before one of its tasks is remembered for this many later ones. */
    private static final int MAX_REMEMBERED = 100_000;

    public record Owner(Operation operation, long spanId, long startNs, long durationNs) implements TimedSpan {}

    private record Request(ThreadIdentity process, RequestId id) {}

    private record Begun(Operation operation, long threadId) {}

    private static final class Placed {
        final Sample sample;

        @Nullable
        Owner onThread;

        @Nullable
        Request request;

        Placed(Sample sample) {
            this.sample = sample;
        }
    }

    private final Map<ThreadIdentity, List<Placed>> byThread = new HashMap<>();
    private final IdentityHashMap<Sample, Placed> bySample = new IdentityHashMap<>();
    private final Map<Request, Owner> ofSampled = new HashMap<>();
    private final Map<Request, Owner> latest = new LinkedHashMap<>();
    private final SpanPairs<Begun> pairs = new SpanPairs<>(new Joining());
    private final Operations operations;

    /** Only the spans that the cursor selects can be owners. The {@code chosenFields} tell operations apart. */
    public SampleOwners(Collection<Sample> samples, EventCursor cursor, List<String> chosenFields) {
        operations = new Operations(cursor, chosenFields);
        for (Sample sample : samples) {
            bySample.computeIfAbsent(sample, Placed::new);
        }
        for (Placed placed : bySample.values()) {
            byThread.computeIfAbsent(
                            ThreadIdentity.of(placed.sample.process(), placed.sample.threadId()),
                            first -> new ArrayList<>())
                    .add(placed);
        }
        byThread.values().forEach(ofOne -> ofOne.sort(Comparator.comparingLong(placed -> placed.sample.timeNs())));
    }

    /** Takes the event that the cursor is at, which must not be a loss. */
    public void add(EventCursor event) {
        pairs.add(event);
    }

    /** Null for a sample outside all spans that ended. */
    public @Nullable Owner of(Sample sample) {
        Placed placed = bySample.get(sample);
        return placed == null ? null : placed.request == null ? placed.onThread : ofSampled.get(placed.request);
    }

    private static Owner longer(Owner one, Owner other) {
        return other.durationNs() > one.durationNs() ? other : one;
    }

    private void place(List<Placed> ofThread, Owner span, @Nullable Request request) {
        int first = SortedTimes.firstFrom(
                ofThread.size(), i -> ofThread.get(i).sample.timeNs(), span.startNs());
        for (Placed placed : ofThread.subList(first, ofThread.size())) {
            if (placed.sample.timeNs() >= span.startNs() + span.durationNs()) {
                return;
            }
            // Inner spans end first. Of two that only overlap, the thread was in the one that began later.
            Owner before = placed.onThread;
            boolean encloses = before != null && span.startNs() <= before.startNs();
            if (!encloses || placed.request == null) {
                placed.onThread = span;
                placed.request = request;
                if (request != null) {
                    ofSampled.merge(request, longer(span, latest.getOrDefault(request, span)), SampleOwners::longer);
                }
            }
        }
    }

    private final class Joining implements SpanPairs.Listener<Begun> {
        @Override
        public Begun began(EventCursor beginning) {
            return new Begun(operations.of(beginning), beginning.threadId());
        }

        @Override
        public void finished(EventCursor end, @Nullable Begun begun) {
            Owner span = new Owner(
                    begun == null ? operations.of(end) : operations.complete(begun.operation(), end),
                    end.spanId(),
                    SpanNode.startOf(end),
                    end.spanDurationNs());
            RequestId id = RequestId.of(end);
            Request request = id == null ? null : new Request(ThreadIdentity.of(end.process()), id);
            List<Placed> ofThread = byThread.get(ThreadIdentity.of(end.process(), end.threadId()));
            // The thread of a span that ended elsewhere did other things meanwhile.
            if (ofThread != null && (begun == null || begun.threadId() == end.threadId())) {
                place(ofThread, span, request);
            }
            if (request != null) {
                ofSampled.computeIfPresent(request, (same, known) -> longer(known, span));
                latest.merge(request, span, SampleOwners::longer);
                if (latest.size() > MAX_REMEMBERED) {
                    SpanPairs.removeOldest(latest.keySet());
                }
            }
        }
    }
}

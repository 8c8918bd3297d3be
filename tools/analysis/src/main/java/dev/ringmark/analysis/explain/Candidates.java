package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.ByIndex;
import dev.ringmark.analysis.spans.SlowestSpans;
import dev.ringmark.analysis.spans.SpanPairs;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.EventDefinition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** The first pass: keeps the slowest spans, and a sample of each name from which to take typical ones. */
public final class Candidates {
    public static final int MOST = 100;

    private static final int SAMPLE = 63;
    private static final int TYPICAL = 9;

    /** Past this many sampled spans in all, a name's sample grows only to {@link #TYPICAL}. */
    private static final int MAX_SAMPLED = 200_000;

    /** For those that turn out to be the bulk of another. */
    private static final int SPARE = 32;

    private static final Comparator<Occurrence> BY_DURATION = Comparator.comparingLong(Occurrence::durationNs);

    private record Beginning(long threadId, @Nullable String threadName) {}

    private static final class Sample {
        final List<Occurrence> spans = new ArrayList<>(1);
        long count;
    }

    private final int wanted;
    private final SlowestSpans<Occurrence> slowest;
    private final Map<String, Sample> samples = new HashMap<>();
    private final ByIndex<EventDefinition, Sample> byDefinition =
            new ByIndex<>(definition -> samples.computeIfAbsent(definition.name(), first -> new Sample()));
    private final SpanPairs<Beginning> pairs = new SpanPairs<>(new Joining());

    /** Seeded, so that one trace has one explanation. */
    private final SplittableRandom random = new SplittableRandom(1);

    private int sampled;

    public Candidates(int wanted) {
        this.wanted = wanted;
        slowest = new SlowestSpans<>(wanted + SPARE);
    }

    /** Takes the event that the cursor is at, which must not be a loss. */
    public void add(EventCursor event) {
        pairs.add(event);
    }

    List<Occurrence> slowest() {
        return slowest.slowestFirst().stream().limit(wanted).toList();
    }

    long countOf(String name) {
        return sampleOf(name).count;
    }

    /** A few from the middle of the sample, by duration. */
    List<Occurrence> typicalFor(Occurrence slow) {
        List<Occurrence> others = sampleOf(slow.name()).spans.stream()
                .filter(span -> !span.equals(slow))
                .sorted(BY_DURATION)
                .toList();
        int count = Math.min(others.size(), Math.max(1, Math.min(TYPICAL, others.size() / 3)));
        int first = (others.size() - count) / 2;
        return others.subList(first, first + count);
    }

    private Sample sampleOf(String name) {
        return Objects.requireNonNull(samples.get(name));
    }

    private void offer(Occurrence span) {
        // One that is half of another or more would only have its story told twice. It ends before that one.
        slowest.removeIf(inner -> inner.durationNs() >= span.durationNs() / 2 && span.holds(inner));
        slowest.offer(span);
    }

    private final class Joining implements SpanPairs.Listener<Beginning> {
        @Override
        public Beginning began(EventCursor beginning) {
            return new Beginning(beginning.threadId(), beginning.threadName());
        }

        @Override
        public void finished(EventCursor end, @Nullable Beginning beginning) {
            long durationNs = end.spanDurationNs();
            Sample sample = byDefinition.get(end.definition().index(), end.definition());
            int size = sample.spans.size();
            boolean grows = size == sample.count && size < (sampled < MAX_SAMPLED ? SAMPLE : TYPICAL);
            long place = grows ? size : random.nextLong(sample.count + 1);
            sample.count++;
            boolean isSlow = slowest.mayKeep(durationNs);
            if (!grows && place >= size && !isSlow) {
                return;
            }
            Beginning thread = beginning == null ? began(end) : beginning;
            Occurrence span = new Occurrence(
                    end.definition().name(),
                    end.spanId(),
                    end.process(),
                    thread.threadId(),
                    Labels.thread(thread.threadId(), thread.threadName()),
                    end.timeNs() - durationNs,
                    durationNs);
            if (grows) {
                sample.spans.add(span);
                sampled++;
            } else if (place < size) {
                sample.spans.set((int) place, span);
            }
            if (isSlow) {
                offer(span);
            }
        }
    }
}

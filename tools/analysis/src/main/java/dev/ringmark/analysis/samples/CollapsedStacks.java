package dev.ringmark.analysis.samples;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.analysis.LossCounts;
import dev.ringmark.analysis.events.Sample;
import dev.ringmark.analysis.events.SampledStacks;
import dev.ringmark.analysis.spans.BoundedOperations;
import dev.ringmark.analysis.spans.Operation;
import dev.ringmark.analysis.spans.SpanPairs;
import dev.ringmark.analysis.text.Escapes;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.format.Durations;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes samples as the lines that flame graph tools read: frames between semicolons, a space, and a weight. */
public final class CollapsedStacks {
    /** Then the lines are written, and a stack may get another. Readers add those up. */
    private static final long MAX_HELD_BYTES = 24 << 20;

    private static final int MAX_LISTED = 5;

    /**
     * The spans whose samples are wanted, among those that the cursor selects.
     *
     * @param operation a label, a name, or both as {@code explain} shows them; null for all
     * @param share of each operation's spans
     */
    public record Spans(@Nullable String operation, DurationShare share) {
        boolean includes(Operation other) {
            return operation == null
                    || operation.equals(other.label())
                    || operation.equals(other.title())
                    || operation.equals(other.name().text())
                    || operation.equals(other.name().brief());
        }
    }

    /** Its message is for the user, and is not escaped. */
    public static final class NothingToExport extends IOException {
        private static final long serialVersionUID = 1;

        NothingToExport(String message) {
            super(message);
        }
    }

    private final EventCursor cursor;
    private final Sample.Kind kind;
    private final OutputStream out;
    private final Map<String, Long> lines = new TreeMap<>();
    private final List<String> notes = new ArrayList<>();
    private long heldBytes;
    private long samples;
    private long withoutStack;

    private CollapsedStacks(EventCursor cursor, Sample.Kind kind, OutputStream out) {
        this.cursor = cursor;
        this.kind = kind;
        this.out = new BufferedOutputStream(out);
    }

    /**
     * Weighs CPU samples by their number, and allocations by their bytes. Returns messages for the user, which are not
     * escaped.
     *
     * @param spans null for all samples of the cursor's selected time and threads, also those outside any span
     */
    public static List<String> write(EventCursor cursor, Sample.Kind kind, @Nullable Spans spans, OutputStream out)
            throws IOException {
        if (cursor.definitions().stream()
                .noneMatch(definition -> definition.name().equals(kind.event))) {
            throw new NothingToExport("the traces have no " + kind.event + " events; record with --jvm "
                    + (kind == Sample.Kind.CPU ? "cpu" : "alloc"));
        }
        // The other passes are silent, so this one finds what is damaged.
        while (cursor.next()) {
            if (cursor.loss() == null) {
                var unused = cursor.skipAlike();
            }
        }
        try {
            return new CollapsedStacks(cursor, kind, out).write(spans);
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private List<String> write(@Nullable Spans spans) throws IOException {
        try (SampleFeed feed = new SampleFeed(cursor, Set.of(kind))) {
            if (spans == null) {
                for (ResolvedSample sample = feed.next(); sample != null; sample = feed.next()) {
                    add(sample);
                }
                notes.add(counted(samples, "sample"));
            } else {
                addOf(spans, feed);
            }
            flush();
            if (withoutStack > 0) {
                notes.add(counted(withoutStack, "sample") + " without a stack in the traces, counted as [unknown]");
            }
            if (feed.missed() > 0) {
                notes.add("the JVM's sampler missed " + counted(feed.missed(), "sample") + " of these processes");
            }
            notes.addAll(feed.missing().summaries());
        }
        return notes;
    }

    private void addOf(Spans wanted, SampleFeed feed) throws NothingToExport {
        BoundedOperations operations = new BoundedOperations(cursor);
        Map<Operation, DurationRanks> ranks = rank(operations);
        if (ranks.keySet().stream().noneMatch(wanted::includes)) {
            throw new NothingToExport(ranks.isEmpty() ? "no selected span ended" : noSuchOperation(wanted, ranks));
        }
        Choosing choosing = new Choosing(wanted, ranks);
        try (ChosenSpans spans = new ChosenSpans(cursor)) {
            long partial = new SampleJoin<>(feed, spans, operations, choosing).run();
            notes.add(counted(samples, "sample") + " in " + counted(choosing.spans, "span") + " of "
                    + Durations.rounded(choosing.leastNs) + " to " + Durations.rounded(choosing.mostNs));
            if (partial > 0) {
                notes.add(counted(partial, "span") + " lasted too long to keep the earliest samples; select less time");
            }
        }
    }

    private Map<Operation, DurationRanks> rank(BoundedOperations operations) {
        Map<Operation, DurationRanks> ranks = new HashMap<>();
        try (ChosenSpans spans = new ChosenSpans(cursor)) {
            SpanPairs<Operation> pairs = new SpanPairs<>(new SpanPairs.Listener<>() {
                @Override
                public Operation began(EventCursor beginning) {
                    return operations.of(beginning);
                }

                @Override
                public void finished(EventCursor end, @Nullable Operation begun) {
                    Operation operation = operations.ended(end, begun);
                    if (spans.isChosen()) {
                        ranks.computeIfAbsent(operation, first -> new DurationRanks())
                                .add(end.spanDurationNs());
                    }
                }
            });
            for (EventCursor event = spans.next(); event != null; event = spans.next()) {
                pairs.add(event);
            }
        }
        return ranks;
    }

    private static String noSuchOperation(Spans wanted, Map<Operation, DurationRanks> ranks) {
        return ranks.entrySet().stream()
                .sorted(Comparator.comparingLong(entry -> -entry.getValue().count()))
                .limit(MAX_LISTED)
                .map(entry -> "'" + entry.getKey().title() + "'")
                .collect(Collectors.joining(
                        ", ",
                        "no selected span is of the operation '" + wanted.operation() + "'; the most frequent are ",
                        ""));
    }

    private void add(ResolvedSample resolved) {
        samples++;
        withoutStack += resolved.stack().frames().isEmpty() ? 1 : 0;
        String line = resolved.levels().stream().map(CollapsedStacks::safe).collect(Collectors.joining(";"));
        heldBytes += lines.containsKey(line) ? 0 : 100 + 2L * line.length();
        lines.merge(line, kind == Sample.Kind.CPU ? 1 : resolved.sample().weight(), LossCounts::sum);
        if (heldBytes > MAX_HELD_BYTES) {
            flush();
        }
    }

    /** Some readers take a frame's last word for a second weight, so spaces go too. */
    private static String safe(String frame) {
        return frame.isEmpty()
                ? SampledStacks.UNKNOWN_FRAME
                : Escapes.forTerminal(frame).replace(';', '_').replace(' ', '_');
    }

    private void flush() {
        try {
            for (Map.Entry<String, Long> line : lines.entrySet()) {
                out.write((line.getKey() + " " + line.getValue() + "\n").getBytes(UTF_8));
            }
            out.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        lines.clear();
        heldBytes = 0;
    }

    private static String counted(long count, String noun) {
        return Labels.count(count) + " " + noun + (count == 1 ? "" : "s");
    }

    private final class Choosing implements SampleJoin.Listener<ResolvedSample, Spans> {
        private final Spans wanted;
        private final Map<Operation, DurationRanks> ranks;
        long spans;
        long leastNs = Long.MAX_VALUE;
        long mostNs;

        Choosing(Spans wanted, Map<Operation, DurationRanks> ranks) {
            this.wanted = wanted;
            this.ranks = ranks;
            ranks.keySet().removeIf(operation -> !wanted.includes(operation));
        }

        @Override
        public ResolvedSample read(ResolvedSample sample) {
            return sample;
        }

        @Override
        public List<Spans> groupsOf(Operation operation, EventCursor end) {
            DurationRanks ofOperation = ranks.get(operation);
            long durationNs = end.spanDurationNs();
            if (ofOperation == null
                    || !wanted.share().includes(ofOperation.nextRank(durationNs), ofOperation.count())) {
                return List.of();
            }
            spans++;
            leastNs = Math.min(leastNs, durationNs);
            mostNs = Math.max(mostNs, durationNs);
            return List.of(wanted);
        }

        @Override
        public void count(Spans group, ResolvedSample sample) {
            add(sample);
        }
    }
}

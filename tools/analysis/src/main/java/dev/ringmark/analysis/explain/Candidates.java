package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.spans.Operation;
import dev.ringmark.analysis.spans.SlowestSpans;
import dev.ringmark.decoder.EventCursor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The first pass: keeps the slowest spans, and a sample of each operation from which to take typical ones. */
public final class Candidates {
    public static final int MOST = 100;

    /** With fewer other spans of its operation, nothing is called typical. */
    static final int LEAST_OTHERS = 5;

    static final int MAX_OPERATIONS = 20_000;

    private static final int SAMPLE = 63;
    private static final int TYPICAL = 9;

    /** Past this many sampled spans in all, an operation's sample grows only to {@link #TYPICAL}. */
    private static final int MAX_SAMPLED = 200_000;

    /** For those that turn out to be the bulk of another. */
    private static final int SPARE = 32;

    private static final class Sample {
        final List<Occurrence> spans = new ArrayList<>(1);
        long count;
    }

    final List<String> chosenFields;
    private final int wanted;
    private final Map<Operation, Sample> samples = new HashMap<>();
    private final EndedSpans spans;
    private final SlowestSpans<Occurrence> leading;

    /** Seeded, so that one trace has one explanation. */
    private final SplittableRandom random = new SplittableRandom(1);

    private SlowestSpans<Occurrence> slowest;
    private @Nullable OperationTable table;
    private Set<Long> leadingIds = Set.of();
    private int sampled;
    private boolean prefersServers;
    private boolean hasServers;

    /** The {@code chosenFields} tell operations apart, in the spans that have any of them. */
    public Candidates(EventCursor cursor, int wanted, List<String> chosenFields) {
        this.wanted = wanted;
        this.chosenFields = chosenFields;
        spans = new EndedSpans(cursor, chosenFields, this::add);
        leading = new SlowestSpans<>(wanted);
        slowest = new SlowestSpans<>(wanted + SPARE);
    }

    /** Reads the rest of the cursor. */
    public static Candidates read(EventCursor cursor, int wanted, List<String> chosenFields) {
        return read(cursor, wanted, chosenFields, false);
    }

    /** With {@code prefersServers}, the slowest are chosen among the {@code *:server} spans, if any ended. */
    public static Candidates read(EventCursor cursor, int wanted, List<String> chosenFields, boolean prefersServers) {
        return read(cursor, wanted, chosenFields, prefersServers, Set.of());
    }

    /** The spans with the {@code leadingIds}, such as those that triggered snapshots, come before the slowest. */
    public static Candidates read(
            EventCursor cursor, int wanted, List<String> chosenFields, boolean prefersServers, Set<Long> leadingIds) {
        Candidates candidates = new Candidates(cursor, wanted, chosenFields);
        candidates.table = new OperationTable(cursor);
        candidates.prefersServers = prefersServers;
        candidates.leadingIds = leadingIds;
        while (cursor.next()) {
            if (cursor.loss() == null) {
                candidates.add(cursor);
            }
        }
        return candidates;
    }

    /** As {@link #read} does with {@code prefersServers}. Call it before {@link #add}. */
    public void preferServers() {
        prefersServers = true;
    }

    /** Takes the event that the cursor is at, which must not be a loss. */
    public void add(EventCursor event) {
        spans.add(event);
    }

    /** Only {@link #read} makes one, since the report has its own. */
    public OperationTable table() {
        return Objects.requireNonNull(table);
    }

    /** Whether a {@code *:server} span ended. */
    public boolean hasServers() {
        return hasServers;
    }

    /** Whether spans of that name are requests that a service answered. */
    public static boolean isServer(String name) {
        return name.endsWith(":server");
    }

    /** Those that will be explained. */
    public List<Occurrence> slowest() {
        return Stream.concat(leading.slowestFirst().stream(), slowest.slowestFirst().stream())
                .distinct()
                .limit(wanted)
                .toList();
    }

    /** {@link Explanation#UNKNOWN} for an operation that came after {@link #MAX_OPERATIONS} others. */
    long countOf(Operation operation) {
        Sample sample = samples.get(operation);
        return sample == null ? Explanation.UNKNOWN : sample.count;
    }

    /** A few from the middle of its operation's sample, by duration, or none if there are too few. */
    List<Occurrence> typicalFor(Occurrence slow) {
        List<Occurrence> others = samples.getOrDefault(slow.operation(), new Sample()).spans.stream()
                .filter(span -> !span.equals(slow))
                .sorted(Comparator.comparingLong(Occurrence::durationNs))
                .toList();
        int count = others.size() < LEAST_OTHERS ? 0 : Math.min(TYPICAL, others.size() / 3);
        int first = (others.size() - count) / 2;
        return others.subList(first, first + count);
    }

    /** Whether the span may be among the slowest. The first server's span displaces all others, if those are preferred. */
    private boolean admit(EventCursor end) {
        boolean isServer = isServer(end.definition().name());
        if (isServer && !hasServers && prefersServers) {
            slowest = new SlowestSpans<>(wanted + SPARE);
        }
        hasServers |= isServer;
        return isServer || !hasServers || !prefersServers;
    }

    /** Reservoir sampling. Returns where in the sample the next span goes, or -1. */
    private int nextPlaceIn(Sample sample) {
        int size = sample.spans.size();
        boolean grows = size == sample.count && size < (sampled < MAX_SAMPLED ? SAMPLE : TYPICAL);
        long place = grows ? size : random.nextLong(sample.count + 1);
        sample.count++;
        return grows || place < size ? (int) place : -1;
    }

    private void add(EndedSpans.Ended ended) {
        EventCursor end = ended.end;
        if (table != null) {
            table.add(ended.operation, end);
        }
        Sample sample = samples.computeIfAbsent(
                ended.operation,
                first -> samples.size() < MAX_OPERATIONS || first.label().isEmpty() ? new Sample() : null);
        int place = sample == null ? -1 : nextPlaceIn(sample);
        boolean isSlow = admit(end) && slowest.mayKeep(end.spanDurationNs());
        boolean leads = !leadingIds.isEmpty() && leadingIds.contains(end.spanId());
        if (place < 0 && !isSlow && !leads) {
            return;
        }
        Occurrence span = ended.toOccurrence();
        if (sample != null && place == sample.spans.size()) {
            sample.spans.add(span);
            sampled++;
        } else if (sample != null && place >= 0) {
            sample.spans.set(place, span);
        }
        if (leads) {
            leading.offer(span);
        }
        if (isSlow) {
            // One that is half of another or more would only be explained twice. It ends before that one.
            slowest.removeIf(inner -> inner.durationNs() >= span.durationNs() / 2 && span.holds(inner));
            slowest.offer(span);
        }
    }
}

package dev.ringmark.decoder.streams;

import dev.ringmark.decoder.Damage;
import dev.ringmark.decoder.TraceException;
import dev.ringmark.decoder.files.StreamFile;
import dev.ringmark.decoder.files.TraceFinder;
import dev.ringmark.decoder.files.TraceFinder.TraceFiles;
import dev.ringmark.decoder.layout.TraceIdentity;
import dev.ringmark.decoder.layout.TraceLayout;
import dev.ringmark.decoder.overlap.Coverage;
import dev.ringmark.decoder.overlap.IdenticalTraces;
import dev.ringmark.decoder.overlap.StoredOverlaps;
import dev.ringmark.decoder.overlap.StoredOverlaps.TraceFilters;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Traces as they were when they were found. Each is opened only when the cursor reaches its first event, so that of
 * thousands of chunks just the few that overlap take memory for decoding.
 */
public final class StoredTraces implements StreamSource {
    /** Past this much distinct metadata, as with many snapshots, layouts are dropped and parsed again when needed. */
    private static final long MAX_KEPT_METADATA_BYTES = 4 << 20;

    /** A Ringmark trace, or one stream of another tracer. A loss among them may reach back to {@code beginNs}. */
    private record Waiting(long firstNs, long beginNs, Runnable opener) implements Comparable<Waiting> {
        @Override
        public int compareTo(Waiting other) {
            return Long.compare(firstNs, other.firstNs);
        }
    }

    private final DecodingContext decoding;
    private final List<StoredTrace> traces = new ArrayList<>();
    private final PriorityQueue<Waiting> waiting = new PriorityQueue<>();
    private final Map<String, SplitStream> splitByIdentity = new HashMap<>();
    private final Map<Long, SplitStream> splitByRank = new HashMap<>();
    private final Set<Integer> processesWithUnwritten = new HashSet<>();
    private final IdenticalTraces identical = new IdenticalTraces();
    private final StoredOverlaps overlaps;
    private long nextFirstNs = Long.MIN_VALUE;
    private long streamBytes;
    private long streams;

    private StoredTraces(DecodingContext decoding) {
        this.decoding = decoding;
        overlaps = new StoredOverlaps(decoding);
    }

    /** Takes the traces that can be read and reports the others, or throws if none can. */
    public static StoredTraces find(List<Path> directories, DecodingContext decoding) throws TraceException {
        StoredTraces stored = new StoredTraces(decoding);
        List<Damage> unreadable = new ArrayList<>();
        // The search has noted every stream's size before any metadata is read, as a growing trace requires.
        for (TraceFiles files : TraceFinder.find(directories, unreadable::add)) {
            long parsedBefore = decoding.layouts.parsedBytes();
            TraceLayout layout = decoding.layouts.of(files.metadata(), unreadable::add);
            long parsed = decoding.layouts.parsedBytes();
            if (layout != null) {
                boolean keep = parsed == parsedBefore || parsed <= MAX_KEPT_METADATA_BYTES;
                stored.add(new StoredTrace(files, keep ? layout : null), layout);
            }
        }
        if (stored.traces.isEmpty()) {
            throw new TraceException(
                    unreadable.isEmpty()
                            ? noTraceIn(directories)
                            : unreadable.get(0).message());
        }
        for (SplitStream split : stored.splitByRank.values()) {
            stored.waiting.add(new Waiting(split.beginNs(), Long.MIN_VALUE, () -> stored.merge(split.start(decoding))));
        }
        unreadable.forEach(decoding.damage);
        return stored;
    }

    /** The Ringmark traces among those that were found earlier, with the sizes that they had then. */
    public static StoredTraces ringmarksAmong(List<StoredTrace> traces, DecodingContext decoding) {
        StoredTraces stored = new StoredTraces(decoding);
        for (StoredTrace trace : traces) {
            TraceLayout layout = trace.layout(decoding, decoding.damage);
            if (layout != null && layout.ringmark) {
                stored.add(trace, layout);
            }
        }
        return stored;
    }

    @Override
    public boolean prepareEarliest() {
        return decoding.heap.hasBefore(nextFirstNs) || openDue();
    }

    @Override
    public long preparedUntilNs() {
        return nextFirstNs;
    }

    @Override
    public void ended(StreamReader stream) {
        SplitStream split = splitByRank.get(stream.rank);
        if (split != null) {
            merge(split.resume(decoding));
        }
    }

    @Override
    public long streamBytes() {
        return streamBytes;
    }

    @Override
    public List<StoredTrace> stored() {
        return traces;
    }

    @Override
    public Coverage coverage() {
        return overlaps.coverage();
    }

    private boolean openDue() {
        while (!decoding.heap.hasBefore(nextFirstNs) && !waiting.isEmpty()) {
            Waiting due = waiting.remove();
            // A trace without a whole packet has no begin time, but is still opened to report its damage.
            if (due.beginNs() <= decoding.toNs || due.beginNs() == Long.MAX_VALUE) {
                due.opener().run();
            }
            nextFirstNs = waiting.isEmpty() ? Long.MAX_VALUE : waiting.element().firstNs();
        }
        return decoding.heap.size() > 0;
    }

    private void add(StoredTrace trace, TraceLayout layout) {
        TraceFiles files = trace.files();
        List<StreamStart> starts = new ArrayList<>();
        for (int i = 0; i < files.streams(); i++) {
            starts.add(StreamStart.of(files.stream(i), layout, decoding));
        }
        if (files.isDeleted() || (!layout.ringmark && identical.isCopy(files, beginTimes(starts)))) {
            return;
        }
        traces.add(trace);
        long firstRank = streams;
        long firstNs = Long.MAX_VALUE;
        long beginNs = Long.MAX_VALUE;
        for (int i = 0; i < starts.size(); i++) {
            StreamStart start = starts.get(i);
            firstNs = Math.min(firstNs, start.firstNs());
            beginNs = Math.min(beginNs, start.beginNs());
            streamBytes += files.stream(i).bytes();
            if (start.countsUnwritten()) {
                processesWithUnwritten.add(layout.process.index());
            }
            if (!layout.ringmark) {
                splitStreamOf(start.identity(), firstRank + i).add(trace, i, start);
            }
        }
        streams += starts.size();
        if (layout.ringmark) {
            waiting.add(new Waiting(firstNs, beginNs, () -> open(trace, firstRank)));
        }
        TraceIdentity identity = layout.identity;
        if (identity != null) {
            overlaps.add(trace, identity, firstNs);
        }
    }

    private static List<Long> beginTimes(List<StreamStart> starts) {
        return starts.stream().map(StreamStart::beginNs).toList();
    }

    private SplitStream splitStreamOf(@Nullable String identity, long rank) {
        SplitStream split = identity == null ? null : splitByIdentity.get(identity);
        if (split == null) {
            split = new SplitStream(rank);
            splitByRank.put(rank, split);
            if (identity != null) {
                splitByIdentity.put(identity, split);
            }
        }
        return split;
    }

    private void open(StoredTrace trace, long firstRank) {
        TraceLayout layout = trace.layout(decoding, decoding.damage);
        TraceFiles files = trace.files();
        decoding.expect(files.streams());
        TraceFilters filters = overlaps.filtersOf(trace);
        for (int i = 0; layout != null && i < files.streams(); i++) {
            StreamFile file = files.stream(i);
            long fromNs = filters == null ? decoding.fromNs : Math.max(decoding.fromNs, filters.repeatsUntilNs(i));
            StreamPosition place =
                    new PacketSearch(decoding, file, layout).placeBefore(fromNs, new StreamPosition(false));
            place.gapsAreDamage = !processesWithUnwritten.contains(layout.process.index());
            StreamReader stream = decoding.read(file, layout, place, firstRank + i, decoding.damage);
            stream.dropRepeats(filters == null ? null : filters.of(i));
            if (stream.advance()) {
                decoding.heap.add(stream);
            }
        }
    }

    private void merge(@Nullable StreamReader stream) {
        if (stream != null) {
            decoding.heap.add(stream);
        }
    }

    public static String noTraceIn(List<Path> directories) {
        StringJoiner names = new StringJoiner(", ");
        for (Path directory : directories) {
            names.add(directory.toString());
        }
        return "no trace in " + names + " (nothing there is named metadata); name a directory that a recording wrote";
    }
}

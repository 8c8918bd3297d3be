package dev.ringmark.decoder;

import dev.ringmark.decoder.TraceFinder.TraceFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Traces as they were when they were found. Each is opened only when the time of its first event has come, so that of
 * thousands of chunks just the few that overlap take memory for decoding.
 */
final class StoredTraces implements StreamSupply {
    /** Past this much metadata that no other trace shares, as with many snapshots, it is parsed again in its turn. */
    private static final long MAX_KEPT_METADATA_BYTES = 4 << 20;

    private record Waiting(TraceFiles files, @Nullable TraceLayout layout, long firstNs, long firstRank)
            implements Comparable<Waiting> {
        @Override
        public int compareTo(Waiting other) {
            return Long.compare(firstNs, other.firstNs);
        }
    }

    private final Decoding decoding;
    private final PriorityQueue<Waiting> waiting = new PriorityQueue<>();
    private long nextFirstNs = Long.MIN_VALUE;
    private long streamBytes;
    private long streams;

    private StoredTraces(Decoding decoding) {
        this.decoding = decoding;
    }

    /** Takes the traces that can be read and reports the others, or throws if none can. */
    static StoredTraces find(List<Path> directories, Decoding decoding) throws TraceException {
        StoredTraces traces = new StoredTraces(decoding);
        List<Damage> unreadable = new ArrayList<>();
        // The search has noted every stream's size before any metadata is read, as a growing trace requires.
        for (TraceFiles files : TraceFinder.find(directories, unreadable::add)) {
            long parsedBefore = decoding.layouts.parsedBytes();
            TraceLayout layout = decoding.layouts.of(files.metadata(), unreadable::add);
            long parsed = decoding.layouts.parsedBytes();
            if (layout != null) {
                traces.add(files, layout, parsed == parsedBefore || parsed <= MAX_KEPT_METADATA_BYTES);
            }
        }
        if (traces.waiting.isEmpty()) {
            throw new TraceException(
                    unreadable.isEmpty()
                            ? noTraceIn(directories)
                            : unreadable.get(0).message());
        }
        unreadable.forEach(decoding.damage);
        return traces;
    }

    @Override
    public boolean prepareEarliest() {
        StreamHeap heap = decoding.heap;
        while (!heap.hasBefore(nextFirstNs) && !waiting.isEmpty()) {
            open(waiting.remove());
            nextFirstNs = waiting.isEmpty() ? Long.MAX_VALUE : waiting.element().firstNs();
        }
        return heap.size() > 0;
    }

    @Override
    public void ended(StreamReader stream) {
        // It has given back all that it held.
    }

    @Override
    public long streamBytes() {
        return streamBytes;
    }

    private void add(TraceFiles files, TraceLayout layout, boolean keepLayout) {
        long firstNs = Long.MAX_VALUE;
        long bytes = 0;
        for (int i = 0; i < files.streams(); i++) {
            StreamReader glance = decoding.glanceAt(files.stream(i), layout, new StreamPlace(false));
            if (glance.advance()) {
                firstNs = Math.min(firstNs, glance.timeNs());
                glance.close();
            }
            bytes += files.stream(i).bytes();
        }
        if (!files.isDeleted()) {
            waiting.add(new Waiting(files, keepLayout ? layout : null, firstNs, streams));
            streams += files.streams();
            streamBytes += bytes;
        }
    }

    private void open(Waiting trace) {
        TraceFiles files = trace.files();
        TraceLayout layout =
                trace.layout() != null ? trace.layout() : decoding.layouts.of(files.metadata(), decoding.damage);
        if (files.isDeleted()) {
            decoding.damage.accept(
                    new Damage(files.directory(), Damage.WHOLE_FILE, "it was deleted before it could be read"));
        } else if (layout != null) {
            decoding.expect(files.streams());
            for (int i = 0; i < files.streams(); i++) {
                StreamReader stream = decoding.read(
                        files.stream(i), layout, new StreamPlace(false), trace.firstRank() + i, decoding.damage);
                if (stream.advance()) {
                    decoding.heap.add(stream);
                }
            }
        }
    }

    private static String noTraceIn(List<Path> directories) {
        StringJoiner names = new StringJoiner(", ");
        for (Path directory : directories) {
            names.add(directory.toString());
        }
        return "no trace in " + names + " (nothing there is named metadata); name a directory that a recording wrote";
    }
}

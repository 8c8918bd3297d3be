package dev.ringmark.decoder;

import dev.ringmark.decoder.TraceFinder.StreamFile;
import dev.ringmark.decoder.TraceLoader.Trace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Steps through the events and losses of any number of traces in time order, without allocating for an event. Those of
 * equal time keep the order of the directories, then of the paths below each. For one thread at a time.
 *
 * <pre>{@code
 * try (EventCursor cursor = EventCursor.open(directories, damage -> log(damage.message()))) {
 *     while (cursor.next()) {
 *         if (cursor.loss() == null) {
 *             cursor.visitFields(visitor);
 *         }
 *     }
 * }
 * }</pre>
 */
public final class EventCursor implements AutoCloseable {
    /** In place of a process or thread id that the trace does not have. */
    public static final long UNKNOWN = -1;

    private final List<EventDefinition> definitions;
    private final List<TracedProcess> processes;
    private final boolean hasTraceIds;
    private final long streamBytes;
    private final FilePool pool;
    private final StreamHeap heap;
    private @Nullable StreamReader current;
    private boolean oneRequest;
    private long wantedHigh;
    private long wantedLow;
    private boolean requestFound;

    private EventCursor(List<Trace> traces, Catalog catalog, Consumer<Damage> damage) {
        definitions = catalog.definitions();
        processes = catalog.processes();
        hasTraceIds = catalog.hasTraceIds();
        int streamCount = 0;
        for (Trace trace : traces) {
            streamCount += trace.files().streams().size();
        }
        pool = new FilePool(streamCount);
        NameCache names = new NameCache();
        List<StreamReader> streams = new ArrayList<>(streamCount);
        long bytes = 0;
        for (Trace trace : traces) {
            for (StreamFile file : trace.files().streams()) {
                streams.add(new StreamReader(file, trace.layout(), pool, names, damage));
                bytes += file.bytes();
            }
        }
        streamBytes = bytes;
        heap = new StreamHeap(streams);
    }

    /**
     * Opens every trace in or below the directories, as it is now: what a running recording adds later is not read.
     *
     * @param damage is told, during this call or {@link #next}, of whatever had to be passed over
     * @throws TraceException if a directory is missing, or there is no trace that can be read
     */
    public static EventCursor open(List<Path> directories, Consumer<Damage> damage) throws TraceException {
        Catalog catalog = new Catalog();
        return new EventCursor(new TraceLoader(catalog).load(directories, damage), catalog, damage);
    }

    /** All definitions, each at its index. */
    public List<EventDefinition> definitions() {
        return definitions;
    }

    /** All processes, each at its index. */
    public List<TracedProcess> processes() {
        return processes;
    }

    /** The size of all stream files, which leaves out the metadata. */
    public long streamBytes() {
        return streamBytes;
    }

    /** Whether any of the traces was recorded with request ids. */
    public boolean hasTraceIds() {
        return hasTraceIds;
    }

    /** From now on passes over the events of other requests. Losses remain, since nobody knows whose they were. */
    public void selectRequest(long traceIdHigh, long traceIdLow) {
        oneRequest = true;
        wantedHigh = traceIdHigh;
        wantedLow = traceIdLow;
        requestFound = false;
    }

    /** Whether the cursor has been at an event of the request that is selected. */
    public boolean requestFound() {
        return requestFound;
    }

    /** Moves to the next event or loss, and returns false if there is none. */
    public boolean next() {
        if (current != null) {
            heap.advanceEarliest();
        }
        while (!heap.isEmpty()) {
            StreamReader stream = heap.earliest();
            if (stream.take() && (!oneRequest || passesSelection(stream))) {
                current = stream;
                return true;
            }
            heap.advanceEarliest();
        }
        current = null;
        return false;
    }

    /** The time of the event or loss, in nanoseconds since 1970. */
    public long timeNs() {
        return stream().timeNs();
    }

    public TracedProcess process() {
        return stream().process();
    }

    /** The loss that the cursor is at, or null if it is at an event, as the methods below require. */
    public @Nullable Loss loss() {
        return stream().loss();
    }

    public EventDefinition definition() {
        return event().definition();
    }

    /** The thread's id, or {@link #UNKNOWN}. */
    public long threadId() {
        return event().threadId();
    }

    /** The thread's name at the time of the event, or null if it had none. */
    public @Nullable String threadName() {
        return event().threadName();
    }

    /** The first half of the request's id. Both are 0 outside a request, and where the trace has no such ids. */
    public long traceIdHigh() {
        return event().traceIdHigh();
    }

    public long traceIdLow() {
        return event().traceIdLow();
    }

    /** What a beginning and its end share. This and the next three need an {@link EventDefinition#spanPart}. */
    public long spanId() {
        return event().spanId();
    }

    /** Never negative, and 0 at a beginning. */
    public long spanDurationNs() {
        return event().spanDurationNs();
    }

    public boolean spanFailed() {
        return event().readFailure(null);
    }

    /** Gives one value and no name: the failure as text, or null if there was none. */
    public void visitSpanFailure(ValueVisitor visitor) {
        event().readFailure(visitor);
    }

    public void visitFields(ValueVisitor visitor) {
        event().visitFields(visitor);
    }

    @Override
    public void close() {
        current = null;
        heap.clear();
        pool.closeAll();
    }

    private boolean passesSelection(StreamReader stream) {
        if (stream.loss() != null) {
            return true;
        }
        boolean wanted = stream.traceIdHigh() == wantedHigh && stream.traceIdLow() == wantedLow;
        requestFound |= wanted;
        return wanted;
    }

    private StreamReader stream() {
        if (current == null) {
            throw new IllegalStateException("the cursor is at no event or loss; call next() first");
        }
        return current;
    }

    private StreamReader event() {
        StreamReader stream = stream();
        if (stream.loss() != null) {
            throw new IllegalStateException("the cursor is at a loss, not an event");
        }
        return stream;
    }
}

package dev.ringmark.decoder;

import java.nio.file.Path;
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

    private final Decoding decoding;
    private final StreamHeap heap;
    private final StreamSupply supply;
    private boolean closed;
    private @Nullable StreamReader current;
    private boolean oneRequest;
    private long wantedHigh;
    private long wantedLow;
    private boolean requestFound;

    EventCursor(Decoding decoding, StreamSupply supply) {
        this.decoding = decoding;
        this.supply = supply;
        heap = decoding.heap;
    }

    /**
     * Opens every trace in or below the directories, as it is now: what a running recording adds later is not read.
     *
     * @param damage is told, during this call or {@link #next}, of whatever had to be passed over
     * @throws TraceException if a directory is missing, or there is no trace that can be read
     */
    public static EventCursor open(List<Path> directories, Consumer<Damage> damage) throws TraceException {
        Decoding decoding = new Decoding(damage);
        return new EventCursor(decoding, StoredTraces.find(directories, decoding));
    }

    /** All definitions, each at its index. A trace that is still being written may add more. */
    public List<EventDefinition> definitions() {
        return decoding.catalog.definitions();
    }

    /** All processes, each at its index. */
    public List<TracedProcess> processes() {
        return decoding.catalog.processes();
    }

    /** The size of all stream files, which leaves out the metadata; 0 while following. */
    public long streamBytes() {
        return supply.streamBytes();
    }

    /** Whether any of the traces was recorded with request ids. */
    public boolean hasTraceIds() {
        return decoding.catalog.hasTraceIds();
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
        leave();
        while (!closed && supply.prepareEarliest()) {
            StreamReader stream = heap.earliest();
            if (stream.take() && (!oneRequest || passesSelection(stream))) {
                current = stream;
                return true;
            }
            advance(stream);
        }
        return false;
    }

    /** Moves off the present event, after which streams may join the heap. */
    void leave() {
        StreamReader left = current;
        current = null;
        if (left != null) {
            advance(left);
        }
    }

    /** The time of the event or loss, in nanoseconds since 1970. */
    public long timeNs() {
        return stream().timeNs();
    }

    public TracedProcess process() {
        return stream().process();
    }

    /** The loss or skip that the cursor is at, or null if it is at an event, as the methods below require. */
    public @Nullable Loss loss() {
        return stream().loss();
    }

    public EventDefinition definition() {
        return event().definition();
    }

    /** The number of the CPU that wrote the event, or {@link #UNKNOWN}. */
    public int cpu() {
        return event().cpu();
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

    /** The frames of the event's stack trace, innermost first, or null if it was recorded without one. */
    public @Nullable List<String> stack() {
        return event().stack();
    }

    public void visitFields(ValueVisitor visitor) {
        event().visitFields(visitor);
    }

    /** Gives the values of {@link EventDefinition#context}. */
    public void visitContext(ValueVisitor visitor) {
        event().visitContext(visitor);
    }

    @Override
    public void close() {
        current = null;
        closed = true;
        decoding.close();
    }

    private void advance(StreamReader earliest) {
        if (!heap.advanceEarliest()) {
            supply.ended(earliest);
        }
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

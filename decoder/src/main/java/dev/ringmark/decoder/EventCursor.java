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
    private final long streamBytes;
    private final FilePool pool;
    private final StreamHeap heap;
    private @Nullable StreamReader current;

    private EventCursor(List<Trace> traces, Catalog catalog, Consumer<Damage> damage) {
        definitions = catalog.definitions();
        processes = catalog.processes();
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

    /** Moves to the next event or loss, and returns false if there is none. */
    public boolean next() {
        if (current != null) {
            heap.advanceEarliest();
        }
        while (!heap.isEmpty()) {
            StreamReader stream = heap.earliest();
            if (stream.take()) {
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

    public void visitFields(ValueVisitor visitor) {
        event().visitFields(visitor);
    }

    @Override
    public void close() {
        current = null;
        heap.clear();
        pool.closeAll();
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

package dev.ringmark.decoder;

import dev.ringmark.decoder.select.Criteria;
import dev.ringmark.decoder.select.EventSelector;
import dev.ringmark.decoder.select.SpanLookahead;
import dev.ringmark.decoder.streams.CopiedEvents;
import dev.ringmark.decoder.streams.DecodingContext;
import dev.ringmark.decoder.streams.EventContent;
import dev.ringmark.decoder.streams.EventView;
import dev.ringmark.decoder.streams.StoredTrace;
import dev.ringmark.decoder.streams.StoredTraces;
import dev.ringmark.decoder.streams.StreamHeap;
import dev.ringmark.decoder.streams.StreamReader;
import dev.ringmark.decoder.streams.StreamSource;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Steps through the events and losses of any number of traces in time order, without allocating for an event. Those of
 * equal time keep the order of the directories, then of the paths below each. What several snapshots, copies or
 * cuts of one recording hold comes once. Not thread-safe.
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

    private final DecodingContext decoding;
    private final StreamHeap heap;
    private final StreamSource supply;
    private boolean closed;

    /** What a batch's cursor reads in place of the streams. */
    private final @Nullable CopiedEvents copies;

    private @Nullable EventView current;

    /** That of {@link #current} if it is an event, so that most calls need one check. */
    private @Nullable EventContent content;

    /** Events of the current stream before this time come next, so they need no merging. */
    private long earliestUntilNs;

    private @Nullable Selection selection;
    private @Nullable EventSelector selector;
    private @Nullable SpanLookahead lookahead;
    private boolean started;
    private boolean selectedAny;
    private boolean exhausted;

    EventCursor(DecodingContext decoding, StreamSource supply) {
        this(decoding, supply, null);
    }

    private EventCursor(DecodingContext decoding, StreamSource supply, @Nullable CopiedEvents copies) {
        this.copies = copies;
        // The source has done all selecting.
        started = copies != null;
        this.decoding = decoding;
        this.supply = supply;
        heap = decoding.heap;
    }

    /**
     * Opens every trace in or below the directories, as it is now: what a running recording adds later is not read.
     *
     * @param damage receives whatever could not be read, during this call or {@link #next}
     * @throws TraceException if a directory is missing, or there is no trace that can be read
     */
    public static EventCursor open(List<Path> directories, Consumer<Damage> damage) throws TraceException {
        return open(directories, damage, FileMapper.NONE);
    }

    /** The same, with stream files read through the mappings that {@code mapper} gives. */
    public static EventCursor open(List<Path> directories, Consumer<Damage> damage, FileMapper mapper)
            throws TraceException {
        DecodingContext decoding = new DecodingContext(damage, mapper);
        return new EventCursor(decoding, StoredTraces.find(directories, decoding));
    }

    /** All definitions, each at its index. A trace that is still being written may add more. */
    public List<EventDefinition> definitions() {
        return decoding.catalog.definitions();
    }

    /** All processes, each at its index. One that is named only by its events is added when those are read. */
    public List<TracedProcess> processes() {
        return decoding.catalog.processes();
    }

    /** The size of all stream files, without the metadata; 0 for a {@link TraceFollower}'s cursor. */
    public long streamBytes() {
        return supply.streamBytes();
    }

    /** Whether any of the traces was recorded with request ids. */
    public boolean hasTraceIds() {
        return decoding.catalog.hasTraceIds();
    }

    /**
     * The range of all events, ignoring the selection. Null if there is none, and for a {@link TraceFollower}'s cursor.
     */
    public @Nullable TimeRange timeRange() {
        if (started) {
            throw new IllegalStateException("the range of times must be asked for before next()");
        }
        return TimeRange.of(supply.stored(), decoding);
    }

    /** Skips the events that are not selected. Must be called before the first {@link #next}. */
    public void select(Selection selection) {
        if (started) {
            throw new IllegalStateException("events must be selected before next()");
        }
        this.selection = selection;
        Criteria criteria = selection.criteria();
        selector = new EventSelector(criteria);
        decoding.fromNs = criteria.fromNs();
        decoding.toNs = criteria.toNs();
        if (!stored().isEmpty()) {
            lookahead = SpanLookahead.of(
                    criteria, this, this::reopen, at -> at.stream().packets.file.path());
        }
    }

    /** What was given to {@link #select}, or null. */
    public @Nullable Selection selection() {
        return selection;
    }

    /**
     * Another pass over the Ringmark traces among these, as they were when this cursor was opened. It has the same
     * definitions and processes, and reports no damage. Use it on this cursor's thread, and close it first.
     */
    public EventCursor reread(Selection wanted) {
        EventCursor again = reopen();
        again.select(wanted);
        return again;
    }

    /**
     * Describes the events and losses of the Ringmark traces as text, for another cursor's {@link #exclude}. It ignores
     * the selection, and lacks what this cursor excludes and the events of cuts.
     */
    public String coverage() {
        return supply.coverage().toText();
    }

    /**
     * Leaves out what another cursor's traces held, even if those are gone. May be called several times, before the
     * first {@link #next} or {@link #coverage}. A {@link TraceFollower}'s cursor ignores it.
     *
     * @throws IllegalArgumentException if the text is not from {@link #coverage}
     */
    public void exclude(String coverage) {
        if (started) {
            throw new IllegalStateException("events must be excluded before next()");
        }
        decoding.excluded.addText(coverage);
    }

    /** Whether events of this kind can be selected. */
    public boolean selects(EventDefinition definition) {
        return selector == null || selector.selects(definition);
    }

    public boolean selects(TracedProcess process) {
        return selector == null || selector.selects(process);
    }

    /** Whether the cursor has come to its end without an event that {@link #select} selects. */
    public boolean selectedNothing() {
        return selector != null && !selectedAny && exhausted;
    }

    /** The share of the stream files that has been read, from 0 to 1. Safe to call from any thread. */
    public double fractionRead() {
        return Math.min(1, (double) decoding.passedBytes.get() / Math.max(1, streamBytes()));
    }

    /** Moves to the next event or loss, and returns false if there is none. */
    public boolean next() {
        if (current instanceof StreamReader stream
                && stream.takeNextBefore(earliestUntilNs)
                && (selector == null || isSelected(stream, selector))) {
            return true;
        }
        return nextGenerally();
    }

    private boolean nextGenerally() {
        started = true;
        if (copies != null) {
            current = copies.next() ? copies : null;
            content = current != null && copies.loss() == null ? copies.content() : null;
            return current != null;
        }
        if (current instanceof StreamReader left) {
            advance(left);
        }
        while (!closed && supply.prepareEarliest()) {
            StreamReader stream = heap.earliest();
            current = stream;
            earliestUntilNs = Math.min(heap.runnerUpNs(), supply.preparedUntilNs());
            content = stream.loss() == null ? stream.content : null;
            if (stream.take() && (selector == null || isSelected(stream, selector))) {
                return true;
            }
            advance(stream);
        }
        current = null;
        content = null;
        exhausted = true;
        return false;
    }

    /**
     * A fast path for callers that only count. Skips the following events of this stream that have the current event's
     * definition and thread, as far as that needs no decoding, and returns how many. They are all of one size, and the
     * cursor is then at the last. Other streams' events may then come out of order, but span events stay in order among
     * themselves.
     */
    public int skipAlike() {
        return (selector == null || !selector.hasFilter()) && event() instanceof StreamReader stream
                ? stream.skipAlike()
                : 0;
    }

    /** Moves off the current event, after which streams may be added to the heap. */
    void leave() {
        EventView left = current;
        current = null;
        content = null;
        if (left instanceof StreamReader stream) {
            advance(stream);
        }
    }

    EventCursor over(CopiedEvents batch) {
        return new EventCursor(decoding, supply, batch);
    }

    /** The time of the event or loss, in nanoseconds since 1970. */
    public long timeNs() {
        return view().timeNs();
    }

    public TracedProcess process() {
        return view().process();
    }

    /** The loss or skip that the cursor is at, or null if it is at an event. The methods below require an event. */
    public @Nullable Loss loss() {
        return content != null ? null : view().loss();
    }

    public EventDefinition definition() {
        return content().readers().definition;
    }

    /** The event's size in its stream, including its header. */
    public int eventBytes() {
        return event().eventBytes();
    }

    /** The number of the CPU that wrote the event, or {@link #UNKNOWN}. */
    public int cpu() {
        return event().cpu();
    }

    /** The thread's id, or {@link #UNKNOWN}. */
    public long threadId() {
        return content().threadId();
    }

    /** The thread's name at the time of the event, or null if it had none. */
    public @Nullable String threadName() {
        return content().threadName();
    }

    /** The first half of the request's id. Both are 0 outside a request, and where the trace has no such ids. */
    public long traceIdHigh() {
        return content().traceIdHigh();
    }

    public long traceIdLow() {
        return content().traceIdLow();
    }

    /**
     * The id that pairs a span's beginning with its end. This and the next three need an
     * {@link EventDefinition#spanPart}.
     */
    public long spanId() {
        return content().spanId();
    }

    /** Never negative, and 0 at a beginning. */
    public long spanDurationNs() {
        return content().spanDurationNs();
    }

    public boolean spanFailed() {
        return content().readFailure(null);
    }

    /** Visits one unnamed value: the failure as text, or null if there was none. */
    public void visitSpanFailure(ValueVisitor visitor) {
        content().readFailure(visitor);
    }

    /** The frames of the event's stack trace, innermost first, or null if it was recorded without one. */
    public @Nullable List<String> stack() {
        return content().stack();
    }

    public void visitFields(ValueVisitor visitor) {
        content().visitFields(visitor);
    }

    /** Gives the values of {@link EventDefinition#context}. */
    public void visitContext(ValueVisitor visitor) {
        content().visitContext(visitor);
    }

    @Override
    public void close() {
        current = null;
        content = null;
        closed = true;
        if (copies != null) {
            return;
        }
        decoding.close();
        if (lookahead != null) {
            lookahead.close();
        }
    }

    private void advance(StreamReader earliest) {
        if (!heap.advanceEarliest()) {
            supply.ended(earliest);
        }
    }

    private boolean isSelected(StreamReader stream, EventSelector by) {
        Loss loss = stream.loss();
        if (loss != null) {
            return by.keeps(loss, stream.process());
        }
        boolean selected = by.selectsEventAt(this, lookahead);
        selectedAny |= selected;
        return selected;
    }

    /** A second cursor over only the Ringmark traces, with the same definitions and start time, and no end time. */
    private EventCursor reopen() {
        DecodingContext again = decoding.again();
        return new EventCursor(again, StoredTraces.ringmarksAmong(stored(), again));
    }

    List<StoredTrace> stored() {
        return supply.stored();
    }

    StreamReader stream() {
        if (view() instanceof StreamReader stream) {
            return stream;
        }
        throw new IllegalStateException("a batch's cursor cannot be cut or copied");
    }

    private EventView view() {
        if (current == null) {
            throw new IllegalStateException("the cursor is at no event or loss; call next() first");
        }
        return current;
    }

    private EventContent content() {
        EventContent found = content;
        return found != null ? found : event().content();
    }

    private EventView event() {
        EventView stream = view();
        if (stream.loss() != null) {
            throw new IllegalStateException("the cursor is at a loss, not an event");
        }
        return stream;
    }
}

package dev.ringmark.decoder;

import dev.ringmark.decoder.TraceFinder.StreamFile;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Steps through the events and losses of one stream. Each takes two steps: {@link #advance} finds only its time, so
 * that a stream which waits for its turn holds little, and {@link #take} reads the rest.
 */
final class StreamReader {
    private final TraceLayout trace;
    private final DecodeState state;
    private final BitInput input;
    private final PacketReader packets;
    private final NameCache nameCache;
    private final ThreadNames threadNames = new ThreadNames();

    private long timeNs;
    private @Nullable Loss loss;
    private StreamLayout.@Nullable Event event;
    private long threadId;
    private long eventStart;
    private long fieldsStart;

    StreamReader(StreamFile file, TraceLayout trace, FilePool pool, NameCache nameCache, Consumer<Damage> damage) {
        this.trace = trace;
        this.nameCache = nameCache;
        input = new BitInput(file, pool);
        state = new DecodeState(input, trace.slotCount);
        packets = new PacketReader(file, trace, state, damage);
    }

    /** Finds the next event or loss, or returns false at the end of the stream. */
    boolean advance() {
        loss = null;
        while (true) {
            if (input.remaining() > 0) {
                if (readEventHeader()) {
                    return true;
                }
            } else if (!packets.next()) {
                input.close();
                return false;
            } else if (startPacket()) {
                return true;
            }
        }
    }

    /** Reads the rest of what {@link #advance} found, or reports it as damaged and returns false. */
    boolean take() {
        if (loss != null) {
            return true;
        }
        try {
            StreamLayout layout = packets.layout();
            StreamLayout.Event found = layout.event(state.eventId);
            layout.eventContext.scan(state);
            threadId = layout.threadId == null ? EventCursor.UNKNOWN : layout.threadId.value(state);
            if (found.context().fixedBits != 0 || found.context().alignment > 1) {
                readOwnContext(found);
            }
            fieldsStart = input.position();
            found.fields().pass(state);
            input.holdFrom(fieldsStart);
            if (input.position() == eventStart) {
                throw new StreamException("an event takes no space, so its packet would never end");
            }
            event = found;
            return true;
        } catch (StreamException e) {
            abandonPacket(e);
            return false;
        }
    }

    long timeNs() {
        return timeNs;
    }

    TracedProcess process() {
        return trace.process;
    }

    @Nullable
    Loss loss() {
        return loss;
    }

    EventDefinition definition() {
        return Objects.requireNonNull(event).definition();
    }

    long threadId() {
        return threadId;
    }

    @Nullable
    String threadName() {
        return threadNames.get(threadId);
    }

    void visitFields(ValueVisitor visitor) {
        long end = input.position();
        input.seek(fieldsStart);
        try {
            Objects.requireNonNull(event).fields().visitMembers(state, visitor);
        } finally {
            input.seek(end);
        }
    }

    /** Returns whether the packet tells of a loss. */
    private boolean startPacket() {
        threadNames.clear();
        loss = packets.loss();
        // A loss goes where it was noticed, unless that would put it out of order with the packet's own events.
        timeNs = input.remaining() > 0 ? packets.beginNs() : packets.endNs();
        return loss != null;
    }

    private boolean readEventHeader() {
        eventStart = input.position();
        try {
            StreamLayout layout = packets.layout();
            state.eventId = layout.defaultEventId;
            layout.eventHeader.scan(state);
            long foundNs = layout.clock.toEpochNs(state.clockCycles);
            if (trace.ringmark && (foundNs < timeNs || foundNs > packets.endNs())) {
                throw new StreamException("an event's time is out of order, or outside its packet's range");
            }
            timeNs = foundNs;
            return true;
        } catch (StreamException e) {
            abandonPacket(e);
            return false;
        }
    }

    private void readOwnContext(StreamLayout.Event found) {
        FieldReader threadName = found.threadName();
        if (threadName != null) {
            long start = input.position();
            found.context().scanUpTo(threadName, state);
            threadNames.put(threadId, nameCache.peek(input));
            input.seek(start);
        }
        found.context().scan(state);
    }

    private void abandonPacket(StreamException e) {
        if (e.kind() == StreamException.Kind.FILE_FAILED) {
            packets.report(eventStart, e.problem());
            packets.stop();
        } else {
            packets.report(eventStart, e.problem() + "; the rest of the packet is skipped");
        }
        input.limit(input.position());
    }
}

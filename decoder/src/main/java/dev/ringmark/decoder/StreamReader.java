package dev.ringmark.decoder;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Steps through the events and losses of one stream. Each takes two steps: {@link #advance} finds only its time, so
 * that a stream which waits for its turn holds little, and {@link #take} reads the rest.
 */
final class StreamReader {
    /** Orders streams whose events have the same time. */
    final long rank;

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
    private long contextsStart;
    private long contextStart;
    private long fieldsStart;
    private long leadNs;

    StreamReader(
            BitInput input,
            TraceLayout trace,
            StreamPlace from,
            long rank,
            NameCache nameCache,
            Consumer<Damage> damage) {
        this.input = input;
        this.trace = trace;
        this.rank = rank;
        this.nameCache = nameCache;
        state = new DecodeState(input, trace.slotCount);
        packets = new PacketReader(trace, state, from, damage);
    }

    /** Moves past all whole packets without decoding their events, and closes. */
    void skipAll() {
        while (packets.next()) {
            // Each leaves its totals in the place.
        }
        close();
    }

    /** Only for a stream that is left before its end. */
    void close() {
        input.close();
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
            contextsStart = input.position();
            layout.eventContext.scan(state);
            threadId = layout.threadId == null ? EventCursor.UNKNOWN : layout.threadId.value(state);
            if (found.context().fixedBits != 0 || found.context().alignment > 1) {
                readOwnContext(found);
            }
            fieldsStart = input.position();
            if (found.span() == null) {
                found.fields().pass(state);
            } else {
                found.fields().scan(state);
            }
            input.holdFrom(contextsStart);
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

    /** When the event or loss is due among those of other streams. */
    long turnNs() {
        return timeNs - leadNs;
    }

    /** Makes up for a writer whose clock is that far ahead. */
    void leadBy(long ns) {
        leadNs = ns;
    }

    long packetEndNs() {
        return packets.endNs();
    }

    TracedProcess process() {
        return trace.process;
    }

    @Nullable
    Loss loss() {
        return loss;
    }

    EventDefinition definition() {
        return event().definition();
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
            event().fields().visitMembers(state, visitor);
        } finally {
            input.seek(end);
        }
    }

    void visitContext(ValueVisitor visitor) {
        long end = input.position();
        input.seek(contextsStart);
        try {
            packets.layout().shownContext.visitMembers(state, visitor);
            event().shownContext().visitMembers(state, visitor);
        } finally {
            input.seek(end);
        }
    }

    int cpu() {
        IntegerReader cpu = packets.layout().cpu;
        return cpu == null ? -1 : (int) cpu.value(state);
    }

    @Nullable
    List<String> stack() {
        FieldReader stack = event().stack();
        if (stack == null) {
            return null;
        }
        long end = input.position();
        input.seek(contextStart);
        try {
            event().context().scanUpTo(stack, state);
            int length = input.lengthBeforeNul();
            int start = input.load((length + 1L) * Byte.SIZE);
            String text = new String(input.window(), start, length, StandardCharsets.UTF_8);
            return text.isEmpty() ? List.of() : List.of(text.split("\n"));
        } finally {
            input.seek(end);
        }
    }

    long traceIdHigh() {
        StreamLayout.TraceIdFields id = event().traceId();
        return id == null ? 0 : id.high().value(state);
    }

    long traceIdLow() {
        StreamLayout.TraceIdFields id = event().traceId();
        return id == null ? 0 : id.low().value(state);
    }

    long spanId() {
        return span().id().value(state);
    }

    long spanDurationNs() {
        IntegerReader duration = span().duration();
        long ns = duration == null ? 0 : duration.value(state);
        return ns < 0 ? Long.MAX_VALUE : ns;
    }

    /** Returns whether the span failed, and shows its failure or null to the visitor, if there is one. */
    boolean readFailure(@Nullable ValueVisitor visitor) {
        ArrayReader failure = span().failure();
        if (failure == null) {
            if (visitor != null) {
                visitor.nullValue();
            }
            return false;
        }
        long end = input.position();
        input.seek(fieldsStart);
        try {
            event().fields().scanUpTo(failure, state);
            boolean failed = !failure.isNullText(state);
            if (visitor != null) {
                failure.visit(state, visitor);
            }
            return failed;
        } finally {
            input.seek(end);
        }
    }

    private StreamLayout.Event event() {
        return Objects.requireNonNull(event);
    }

    private SpanFields span() {
        SpanFields span = event().span();
        if (span == null) {
            throw new IllegalStateException("the cursor is at an event that is no part of a span");
        }
        return span;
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
        contextStart = input.position();
        FieldReader threadName = found.threadName();
        if (threadName != null) {
            found.context().scanUpTo(threadName, state);
            threadNames.put(threadId, nameCache.peek(input));
            input.seek(contextStart);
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

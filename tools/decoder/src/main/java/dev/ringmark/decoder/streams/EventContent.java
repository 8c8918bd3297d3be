package dev.ringmark.decoder.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.ValueVisitor;
import dev.ringmark.decoder.fields.ByteScan;
import dev.ringmark.decoder.fields.DecodeState;
import dev.ringmark.decoder.fields.FieldReader;
import dev.ringmark.decoder.fields.IntegerReader;
import dev.ringmark.decoder.fields.RingmarkText;
import dev.ringmark.decoder.fields.StructReader;
import dev.ringmark.decoder.files.BitInput;
import dev.ringmark.decoder.files.StreamException;
import dev.ringmark.decoder.layout.EventReaders;
import dev.ringmark.decoder.layout.SpanFields;
import dev.ringmark.decoder.layout.StreamLayout;
import dev.ringmark.decoder.layout.ThreadTable;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** All that follows the header of a stream's latest event. Once it is scanned, reading any of it cannot fail. */
public final class EventContent {
    /** Far more than fit in a packet of 64 KiB. It bounds the memory that a huge packet can take. */
    private static final int MAX_NAMED_THREADS = 1 << 18;

    private final DecodeState state;
    private final BitInput input;
    private final PacketView packets;
    private final NameCache nameCache;
    private final ThreadTable<String> threadNames = new ThreadTable<>();

    private @Nullable EventReaders readers;
    private long threadId;
    private @Nullable IntegerReader threadField;
    private long threadMask;
    private boolean namesInContext;
    private long namedThread;
    private @Nullable String latestName;
    private long start;
    private long fieldsStart;
    private long end;
    private long endCycles;

    EventContent(DecodeState state, PacketView packets, NameCache nameCache) {
        this.state = state;
        this.input = state.input;
        this.packets = packets;
        this.nameCache = nameCache;
    }

    void startPacket() {
        threadNames.clear();
        readers = null;
        namedThread = EventCursor.UNKNOWN;
        latestName = null;
        IntegerReader thread = packets.layout().origin.threadId;
        threadField = thread;
        threadMask = thread != null && thread.signed ? -1 : 0xFFFF_FFFFL;
        namesInContext = packets.layout().origin.threadName != null;
    }

    /** Moves from the end of the header to the end of the event, or throws {@link StreamException}. */
    void scan() {
        EventReaders found = readers;
        if (found == null || found.id != state.eventId) {
            found = packets.layout().event(state.eventId);
            readers = found;
        }
        start = input.position();
        int bits = found.plainBits;
        if (bits > 0 && input.holdsAtByte(bits)) {
            threadId = (int) input.peekWord(0) & threadMask;
            fieldsStart = start + found.fieldsOffset;
            input.skipLoaded(bits);
            return;
        }
        ByteScan body = found.body;
        fieldsStart = body == null ? -1 : body.scan(state);
        if (fieldsStart < 0) {
            scanGenerally(found);
        } else {
            threadId = scannedThreadId();
        }
    }

    /**
     * Moves from the start of a header, at that index of the window, to the end of its event. Returns false without
     * moving if the event needs {@link #scan}, or if zeros follow it, which may be damage.
     */
    boolean scanAhead(long id, byte[] window, int index, int headerBytes) {
        EventReaders found = packets.layout().eventWithSmallId(id);
        ByteScan body = found == null ? null : found.body;
        if (body == null) {
            return false;
        }
        int endIndex = body.scan(state, window, index + headerBytes, input.readyIndex() - BitInput.ZERO_CHECK_BYTES);
        if (endIndex < 0 || BitInput.isZeros(window, endIndex)) {
            return false;
        }
        long headerStart = input.position();
        state.eventId = id;
        readers = found;
        threadId = scannedThreadId();
        start = headerStart + (long) headerBytes * Byte.SIZE;
        fieldsStart = headerStart + (long) (state.fieldsIndex - index) * Byte.SIZE;
        input.skipLoaded((long) (endIndex - index) * Byte.SIZE);
        return true;
    }

    /** The size of the scanned event, without its header. */
    long bits() {
        return input.position() - start;
    }

    long fieldsOffset() {
        return fieldsStart - start;
    }

    /** Unless the name is among the event's own bytes. */
    @Nullable
    String threadNameFromPacket() {
        return namesInContext ? null : threadName();
    }

    /** Takes on an event that another instance has scanned. The input is at the start of a copy of its body. */
    void replay(EventReaders found, long fieldsOffset, long thread, @Nullable String name) {
        readers = found;
        start = input.position();
        fieldsStart = start + fieldsOffset;
        threadId = thread;
        namedThread = thread;
        latestName = name;
        namesInContext = packets.layout().origin.threadName != null;
        input.skipLoaded(input.remaining());
    }

    public EventReaders readers() {
        return Objects.requireNonNull(readers);
    }

    public long threadId() {
        return threadId;
    }

    public @Nullable String threadName() {
        if (namesInContext) {
            return threadNameInContext();
        }
        if (namedThread != threadId) {
            namedThread = threadId;
            latestName = threadNames.get(threadId);
        }
        return latestName;
    }

    private String threadNameInContext() {
        StreamLayout layout = packets.layout();
        FieldReader field = Objects.requireNonNull(layout.origin.threadName);
        rewind(start);
        layout.eventContext.skipUpTo(field, layout.origin.threadNameOffset, state);
        String name = nameCache.peek(
                input, field.fixedBits < 0 ? input.lengthBeforeNul() : (int) (field.fixedBits / Byte.SIZE));
        resume();
        return name;
    }

    public void visitFields(ValueVisitor visitor) {
        rewind(fieldsStart);
        try {
            readers().fields.visitMembers(state, visitor);
        } finally {
            resume();
        }
    }

    public void visitContext(ValueVisitor visitor) {
        if (readers().definition.context().isEmpty()) {
            return;
        }
        packets.visitCustomFields(visitor);
        rewind(start);
        try {
            packets.layout().origin.others.visitMembers(state, visitor);
            readers().context.visitMembers(state, visitor);
        } finally {
            resume();
        }
    }

    public @Nullable List<String> stack() {
        FieldReader stack = readers().stack;
        if (stack == null) {
            return null;
        }
        rewind(start);
        packets.layout().eventContext.scan(state);
        readers().context.scanUpTo(stack, state);
        int length = input.lengthBeforeNul();
        int offset = input.load((length + 1L) * Byte.SIZE);
        String text = new String(input.window(), offset, length, UTF_8);
        resume();
        return text.isEmpty() ? List.of() : List.of(text.split("\n"));
    }

    public long traceIdHigh() {
        EventReaders.TraceIdFields id = readers().traceId;
        return id == null ? 0 : id.high().value(state);
    }

    public long traceIdLow() {
        EventReaders.TraceIdFields id = readers().traceId;
        return id == null ? 0 : id.low().value(state);
    }

    public long spanId() {
        return span().id().value(state);
    }

    public long spanDurationNs() {
        IntegerReader duration = span().duration();
        long ns = duration == null ? 0 : duration.value(state);
        return ns < 0 ? Long.MAX_VALUE : ns;
    }

    /** Returns whether the span failed, and passes its failure or null to the visitor, if there is one. */
    public boolean readFailure(@Nullable ValueVisitor visitor) {
        RingmarkText failure = span().failure();
        if (failure == null) {
            if (visitor != null) {
                visitor.nullValue();
            }
            return false;
        }
        rewind(fieldsStart);
        try {
            readers().fields.skipUpTo((FieldReader) failure, span().failureOffset(), state);
            boolean failed = !failure.isNullText(state);
            if (visitor != null) {
                failure.visit(state, visitor);
            }
            return failed;
        } finally {
            resume();
        }
    }

    /** Seeks back into the event. No other method may be called until {@link #resume}. */
    public void rewind(long position) {
        end = input.position();
        endCycles = state.clockCycles;
        state.emptyElements = 0;
        input.seek(position);
    }

    public void resume() {
        input.seek(end);
        state.clockCycles = endCycles;
    }

    private void scanGenerally(EventReaders found) {
        StreamLayout layout = packets.layout();
        if (!found.planned) {
            found.plan(layout);
        }
        state.emptyElements = 0;
        layout.eventContext.scan(state);
        threadId = scannedThreadId();
        if (found.threadName != null) {
            readThreadName(found.context, found.threadName);
        }
        found.context.scan(state);
        fieldsStart = input.position();
        found.fields.scan(state);
        input.holdFrom(start);
    }

    private long scannedThreadId() {
        return threadField == null ? EventCursor.UNKNOWN : threadField.value(state);
    }

    private void readThreadName(StructReader context, FieldReader field) {
        long contextStart = input.position();
        context.scanUpTo(field, state);
        namedThread = threadId;
        latestName = nameCache.peek(input);
        threadNames.put(threadId, latestName);
        if (threadNames.size() > MAX_NAMED_THREADS) {
            throw new StreamException("the packet names more threads than the limit of " + MAX_NAMED_THREADS);
        }
        input.seek(contextStart);
    }

    private SpanFields span() {
        SpanFields span = readers().span;
        if (span == null) {
            throw new IllegalStateException("the cursor is at an event that is no part of a span");
        }
        return span;
    }
}

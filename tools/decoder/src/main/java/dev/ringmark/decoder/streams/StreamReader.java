package dev.ringmark.decoder.streams;

import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.Loss;
import dev.ringmark.decoder.TracedProcess;
import dev.ringmark.decoder.fields.CompactHeader;
import dev.ringmark.decoder.fields.DecodeState;
import dev.ringmark.decoder.fields.IntegerReader;
import dev.ringmark.decoder.files.BitInput;
import dev.ringmark.decoder.files.StreamException;
import dev.ringmark.decoder.layout.DefinitionTable;
import dev.ringmark.decoder.layout.StreamLayout;
import dev.ringmark.decoder.layout.TraceLayout;
import org.jspecify.annotations.Nullable;

/**
 * Steps through the events and losses of one stream file. Each takes two steps: {@link #advance} finds only its time,
 * so that a stream which waits for its turn holds little, and {@link #take} reads the rest.
 */
public final class StreamReader implements EventView {
    private static final int MAX_CHECKED_EVENT_BITS = (1 << 20) * Byte.SIZE;

    /** Orders streams whose events have the same time. */
    public final long rank;

    public final TraceLayout trace;
    public final DecodeState state;
    public final PacketReader packets;
    public final EventContent content;

    private final BitInput input;
    private final DefinitionTable catalog;
    private final long lastWantedNs;

    private long timeNs = Long.MIN_VALUE;
    private long timeCycles;
    private @Nullable Loss loss;
    private long eventStart;
    private long leadNs;
    private @Nullable TracedProcess latestProcess;
    private @Nullable RepeatFilter repeats;

    /** Whether {@link #timeNs} is an event's, and not the packet's. */
    private boolean timeIsEvents;

    // Cached from the packet, so that each event reaches them with one load.
    private @Nullable CompactHeader compactHeader;
    private @Nullable IntegerReader processId;
    private long zeroNs;
    private long lastUsualNs;

    /** The stream counts as ended once it is past {@code lastWantedNs}. */
    StreamReader(PacketReader packets, long rank, long lastWantedNs, NameCache nameCache, DefinitionTable catalog) {
        this.packets = packets;
        this.rank = rank;
        this.lastWantedNs = lastWantedNs;
        this.catalog = catalog;
        trace = packets.trace;
        state = packets.state;
        input = state.input;
        content = new EventContent(state, packets, nameCache);
    }

    /** Finds the next event or loss, or closes and returns false at the end of the stream. */
    public boolean advance() {
        CompactHeader compact = compactHeader;
        long headerStart = input.position();
        if (compact != null && loss == null && compact.scan(state)) {
            long foundNs = zeroNs + state.clockCycles;
            eventStart = headerStart;
            timeCycles = state.clockCycles;
            if (foundNs < timeNs || foundNs > lastUsualNs) {
                return acceptTime(foundNs) ? isWanted() : advanceToLaterPacket();
            }
            timeNs = foundNs;
            return true;
        }
        return advanceGenerally();
    }

    private boolean advanceGenerally() {
        loss = null;
        if (input.remaining() > 0 && readEventHeader()) {
            return isWanted();
        }
        return advanceToLaterPacket();
    }

    /** Call it before the first {@link #take}. */
    public void dropRepeats(@Nullable RepeatFilter filter) {
        repeats = filter;
    }

    /** Reads the rest of what {@link #advance} found. False for a repeat, and for damage, which is reported. */
    public boolean take() {
        if (loss != null) {
            return takeLoss(loss);
        }
        try {
            content.scan();
            if (input.position() == eventStart) {
                throw new StreamException("an event takes no space, so its packet would never end");
            }
            if (!input.holdsNonZero(0)) {
                checkForZeros();
            }
            return isFresh();
        } catch (StreamException e) {
            abandonPacket(e);
            return false;
        }
    }

    /**
     * Does {@link #advance} and {@link #take} in one step, for an event before that time that is wholly in the window
     * and needs none of their special cases. Returns false at a repeat, and without moving for any other event. In both
     * cases {@link #advance} goes on from there.
     */
    public boolean takeNextBefore(long untilNs) {
        CompactHeader compact = compactHeader;
        if (compact == null || loss != null || compact.bits % Byte.SIZE != 0 || !input.holdsAtByte(compact.bits)) {
            return false;
        }
        byte[] window = input.window();
        int index = input.windowIndex();
        long cycles = compact.cyclesAt(window, index, state.clockCycles);
        long foundNs = zeroNs + cycles;
        if (foundNs >= untilNs || foundNs < timeNs || foundNs > lastUsualNs) {
            return false;
        }
        long start = input.position();
        if (!content.scanAhead(compact.idAt(window, index), window, index, compact.bits / Byte.SIZE)) {
            return false;
        }
        eventStart = start;
        state.clockCycles = cycles;
        timeCycles = cycles;
        timeNs = foundNs;
        return isFresh();
    }

    private boolean isFresh() {
        return repeats == null || repeats.admits(timeCycles, content.threadId());
    }

    /** Advances to the next whole event and takes it, past any losses. False at the end of the stream. */
    public boolean takeNextEvent() {
        while (advance()) {
            if (loss == null && take()) {
                return true;
            }
        }
        return false;
    }

    private boolean takeLoss(Loss stored) {
        Loss fresh = repeats == null ? stored : repeats.admit(stored);
        loss = fresh == null ? stored : fresh;
        return fresh != null;
    }

    /** See {@link EventCursor#skipAlike}. */
    public int skipAlike() {
        CompactHeader compact = compactHeader;
        int bodyBits = content.readers().plainBits;
        if (compact == null || bodyBits == 0 || packets.layout().origin.threadName != null) {
            return 0;
        }
        if (repeats != null && !repeats.admitsRest()) {
            return 0;
        }
        int count = compact.skipAlike(state, (int) content.threadId(), bodyBits, lastUsualNs - zeroNs);
        if (count > 0) {
            timeCycles = state.clockCycles;
            timeNs = zeroNs + timeCycles;
            eventStart = input.position() - bodyBits - compact.bits;
            input.seek(eventStart + compact.bits);
            content.scan();
            if (repeats != null) {
                repeats.admits(timeCycles, content.threadId());
            }
        }
        return count;
    }

    @Override
    public EventContent content() {
        return content;
    }

    @Override
    public long timeNs() {
        return timeNs;
    }

    /** The event's time on the stream's own clock. */
    public long timeCycles() {
        return timeCycles;
    }

    /** The time by which the event or loss is merged with those of other streams. */
    long dueNs() {
        return timeNs - leadNs;
    }

    /** Compensates for a writer whose clock is that far ahead. */
    public void leadBy(long ns) {
        leadNs = ns;
    }

    public long packetEndNs() {
        return packets.place.endNs;
    }

    public long eventStart() {
        return eventStart;
    }

    /** With the header and any padding before it. */
    @Override
    public int eventBytes() {
        return (int) ((input.position() - eventStart + 7) >>> 3);
    }

    /** The trace's process, unless the current event carries its own process id. */
    @Override
    public TracedProcess process() {
        IntegerReader field = processId;
        if (field == null || loss != null) {
            return trace.process;
        }
        long pid = field.value(state);
        if (latestProcess == null || latestProcess.pid() != pid) {
            latestProcess = catalog.process(trace.process, pid, content.threadName());
        }
        return latestProcess;
    }

    @Override
    public @Nullable Loss loss() {
        return loss;
    }

    /** The start of the loss's range on the stream's own clock. */
    public long lossFromCycles() {
        // A filter may have narrowed the range, but only on Ringmark's clock, which counts nanoseconds.
        return repeats != null && loss != null ? loss.fromNs() - zeroNs : packets.lossFromCycles();
    }

    @Override
    public int cpu() {
        IntegerReader cpu = packets.layout().cpu;
        return cpu == null ? -1 : (int) cpu.value(state);
    }

    /**
     * A crash can leave a file at its full size but ending in zeros. Those would decode as events, and the event before
     * them may be partly zeros too. A real event has a time stamp, so it is almost never all zeros.
     */
    private void checkForZeros() {
        long end = input.position();
        if (input.remaining() < Long.SIZE || end - eventStart > MAX_CHECKED_EVENT_BITS || !packets.isStamped()) {
            return;
        }
        input.seek(eventStart);
        input.load(end - eventStart + Long.SIZE);
        input.seek(end);
        boolean zeros = true;
        while (zeros && input.remaining() > 0) {
            zeros = input.read((int) Math.min(Long.SIZE, input.remaining()), false) == 0;
        }
        input.seek(end);
        if (zeros) {
            throw new StreamException("the packet ends in zeros, as if it was cut off");
        }
        input.holdFrom(eventStart);
    }

    private boolean advanceToLaterPacket() {
        StreamPosition place = packets.place;
        place.lastEventNs = previousEventNs();
        timeIsEvents = false;
        while (true) {
            if (place.counted && !place.mayGoBack && place.endNs > lastWantedNs && packets.beginNs() > lastWantedNs) {
                return leaveRange();
            }
            if (!packets.next()) {
                packets.close();
                return false;
            }
            startPacket();
            loss = packets.loss();
            // A loss goes where it was noticed, unless that would put it out of order with the packet's own events.
            timeNs = packets.hasEvents() ? packets.beginNs() : packets.place.endNs;
            if (loss != null) {
                return true;
            }
            if (packets.hasEvents() && readEventHeader()) {
                return isWanted();
            }
        }
    }

    private void startPacket() {
        StreamLayout layout = packets.layout();
        content.startPacket();
        compactHeader = layout.clock.countsNs ? layout.compactHeader : null;
        processId = layout.origin.processId;
        zeroNs = layout.clock.toEpochNs(0);
        lastUsualNs = Math.min(packets.place.endNs, lastWantedNs);
    }

    private boolean isWanted() {
        return timeNs <= lastWantedNs || packets.place.mayGoBack || leaveRange();
    }

    private boolean leaveRange() {
        packets.place.pastRange = true;
        packets.close();
        return false;
    }

    private boolean readEventHeader() {
        eventStart = input.position();
        try {
            StreamLayout layout = packets.layout();
            CompactHeader compact = layout.compactHeader;
            if (compact == null || !compact.scan(state)) {
                state.eventId = layout.defaultEventId;
                state.emptyElements = 0;
                layout.eventHeader.scan(state);
            }
            timeCycles = state.clockCycles;
            return acceptTime(layout.clock.toEpochNs(timeCycles));
        } catch (StreamException e) {
            abandonPacket(e);
            return false;
        }
    }

    private boolean acceptTime(long foundNs) {
        if (trace.ringmark && (foundNs < timeNs || foundNs > packets.place.endNs)) {
            abandonPacket(new StreamException("an event's time is out of order, or outside its packet's range"));
            return false;
        }
        if (!trace.ringmark && foundNs < previousEventNs()) {
            packets.report(
                    eventStart,
                    "the time goes back by " + Long.toUnsignedString(previousEventNs() - foundNs)
                            + " ns, so events are out of order");
        }
        timeNs = foundNs;
        timeIsEvents = true;
        return true;
    }

    private long previousEventNs() {
        return timeIsEvents ? timeNs : packets.place.lastEventNs;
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

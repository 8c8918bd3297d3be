package dev.ringmark.decoder.streams;

import static java.util.Objects.requireNonNull;

import dev.ringmark.decoder.Loss;
import dev.ringmark.decoder.TracedProcess;
import dev.ringmark.decoder.ValueVisitor;
import dev.ringmark.decoder.fields.DecodeState;
import dev.ringmark.decoder.fields.StructReader;
import dev.ringmark.decoder.files.BitInput;
import dev.ringmark.decoder.layout.EventReaders;
import dev.ringmark.decoder.layout.StreamLayout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Copies of scanned events and losses, which are read again in their order with no file and no further scan. */
public final class CopiedEvents implements EventView, PacketView {
    private static final int MAX_EVENTS = 4096;

    /** Copying stops once the events' bytes, kept values and packet contexts take this much. */
    private static final int FULL_BYTES = 512 << 10;

    private static final class Entry {
        long timeNs;

        @Nullable
        TracedProcess process;

        @Nullable
        Loss loss;

        @Nullable
        PacketCopy packet;

        @Nullable
        EventReaders readers;

        @Nullable
        String threadName;

        long threadId;
        int cpu;
        int eventBytes;
        int firstSlot;
        long start;
        long bits;
        long startInPacket;
        long fieldsOffset;
    }

    private final Entry[] entries = new Entry[MAX_EVENTS];
    private final NameCache names = new NameCache();
    private byte[] bytes = {};
    private long[] slots = {};
    private int count;
    private int usedBytes;
    private int usedSlots;
    private long size;
    private int position;
    private Entry entry = new Entry();

    // Made with the first event, and again for one that needs more slots.
    private @Nullable DecodeState state;
    private @Nullable DecodeState prefixState;
    private @Nullable EventContent content;

    public void clear() {
        count = 0;
        usedBytes = 0;
        usedSlots = 0;
        size = 0;
        position = 0;
    }

    public boolean isFull() {
        return count == MAX_EVENTS || size >= FULL_BYTES;
    }

    public long bytes() {
        return size;
    }

    /** Copies the event or loss that the stream has taken. */
    public void add(StreamReader stream) {
        if (entries[count] == null) {
            entries[count] = new Entry();
        }
        Entry added = entries[count++];
        added.timeNs = stream.timeNs();
        added.process = stream.process();
        added.loss = stream.loss();
        if (added.loss != null) {
            return;
        }
        PacketCopy packet = stream.packets.copy();
        size += count > 1 && packet.equals(entries[count - 2].packet) ? 0 : packet.prefix.length;
        added.packet = packet;
        added.readers = stream.content.readers();
        added.threadId = stream.content.threadId();
        added.threadName = stream.content.threadNameFromPacket();
        added.cpu = stream.cpu();
        added.eventBytes = stream.eventBytes();
        added.fieldsOffset = stream.content.fieldsOffset();
        copySlots(stream, added, added.readers.slots);
        copyBody(stream.state.input, added, stream.content.bits());
    }

    /** Moves to the next copy, and returns false if there is none. */
    public boolean next() {
        if (position == count) {
            return false;
        }
        entry = entries[position++];
        if (entry.loss == null) {
            EventReaders readers = requireNonNull(entry.readers);
            DecodeState replayed = requireNonNull(state);
            System.arraycopy(slots, entry.firstSlot, replayed.slots, 0, readers.slots);
            replayed.input.replay(bytes, entry.start, entry.start + entry.bits, entry.startInPacket);
            content().replay(readers, entry.fieldsOffset, entry.threadId, entry.threadName);
        }
        return true;
    }

    @Override
    public long timeNs() {
        return entry.timeNs;
    }

    @Override
    public TracedProcess process() {
        return requireNonNull(entry.process);
    }

    @Override
    public @Nullable Loss loss() {
        return entry.loss;
    }

    @Override
    public EventContent content() {
        return requireNonNull(content);
    }

    @Override
    public int eventBytes() {
        return entry.eventBytes;
    }

    @Override
    public int cpu() {
        return entry.cpu;
    }

    @Override
    public StreamLayout layout() {
        return requireNonNull(entry.packet).layout;
    }

    @Override
    public void visitCustomFields(ValueVisitor visitor) {
        PacketCopy packet = requireNonNull(entry.packet);
        StructReader custom = packet.layout.customPacketFields;
        if (custom != null) {
            DecodeState prefix = requireNonNull(prefixState);
            prefix.input.replay(packet.prefix, 0, packet.prefixBits, 0);
            prefix.emptyElements = 0;
            packet.trace.header.scan(prefix);
            custom.visitMembers(prefix, visitor);
        }
    }

    private void copySlots(StreamReader stream, Entry added, int length) {
        if (state == null || state.slots.length < length) {
            state = new DecodeState(stream.state.input.newCopy(), stream.trace.slotCount);
            prefixState = new DecodeState(stream.state.input.newCopy(), stream.trace.slotCount);
            content = new EventContent(state, this, names);
        }
        if (slots.length - usedSlots < length) {
            slots = Arrays.copyOf(slots, 2 * usedSlots + length);
        }
        System.arraycopy(stream.state.slots, 0, slots, usedSlots, length);
        added.firstSlot = usedSlots;
        usedSlots += length;
        size += (long) length * Long.BYTES;
    }

    private void copyBody(BitInput input, Entry added, long bits) {
        input.seek(input.position() - bits);
        int before = (int) input.position() & 7;
        int length = (int) ((before + bits + 7) >>> 3);
        if (bytes.length - usedBytes < length + BitInput.SLACK_BYTES) {
            bytes = Arrays.copyOf(bytes, 2 * usedBytes + length + BitInput.SLACK_BYTES);
        }
        int index = input.load(bits);
        System.arraycopy(input.window(), index, bytes, usedBytes, length);
        added.start = (long) usedBytes * Byte.SIZE + before;
        added.bits = bits;
        added.startInPacket = input.positionInPacket();
        input.skipLoaded(bits);
        usedBytes += length;
        size += length;
    }
}

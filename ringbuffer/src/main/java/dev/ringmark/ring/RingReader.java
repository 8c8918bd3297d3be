package dev.ringmark.ring;

import org.agrona.concurrent.MessageHandler;
import org.agrona.concurrent.ringbuffer.OneToOneRingBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The consumer's side of one ring, for one thread at a time. Reading a packet and freeing it are separate steps, so
 * that it stays in the ring until it has been written out. Everything read from the ring is validated.
 */
public final class RingReader {
    private static final MessageHandler ALREADY_WRITTEN = (type, buffer, index, length) -> {};

    private final RingFile file;
    private final SharedBuffer memory;
    private final OneToOneRingBuffer messages;
    private final int packetBytes;

    public RingReader(RingFile file, int ring) {
        this.file = file;
        memory = file.ringMemory(ring);
        messages = new OneToOneRingBuffer(memory);
        packetBytes = PacketSlot.bytesFor(messages.capacity());
    }

    /** The most packets that the ring holds at once. */
    public int maxPackets() {
        return messages.capacity() / packetBytes - 1;
    }

    /** A cheap, thread-safe check of whether the oldest packet is committed. */
    public boolean hasCommitted() {
        return memory.getIntVolatile((int) messages.consumerPosition() & (messages.capacity() - packetBytes)) > 0;
    }

    /** When the oldest packet begins, if it is committed. Thread-safe, and not validated, like the next two. */
    public long oldestTimeNs() {
        return memory.getLong(slotAt(oldestSequence() * packetBytes) + PacketSlot.FIRST_TIME_OFFSET);
    }

    public long oldestSequence() {
        return messages.consumerPosition() / packetBytes;
    }

    /** The room that its packets take, the open one included. */
    public long bytesInUse() {
        return Math.min(messages.capacity(), messages.producerPosition() - messages.consumerPosition());
    }

    /** The committed packet {@code skipped} after the oldest, or null. Call in order, below {@link #maxPackets}. */
    public @Nullable Packet committed(int skipped) throws DamagedRingException {
        long position = oldestPosition() + (long) skipped * packetBytes;
        // Pairs with the release in Agrona's commit.
        int length = memory.getIntVolatile(slotAt(position));
        if (length <= 0) {
            return null;
        }
        Packet packet = packetAt(position);
        if (length != packetBytes || packet == null) {
            throw new DamagedRingException("packet " + position / packetBytes + " has a wrong length or number");
        }
        return packet;
    }

    /** The oldest packet with its events so far, committed or not, or null if empty. Use it once writers are gone. */
    public @Nullable Packet open() throws DamagedRingException {
        return packetAt(oldestPosition());
    }

    /** The events in the packets that are not yet freed, leaving out those whose count is damaged. */
    public long eventsHeld() {
        long oldest = Math.max(0, messages.consumerPosition()) / packetBytes;
        long events = 0;
        for (long sequence = oldest; sequence < oldest + maxPackets(); sequence++) {
            long progress = memory.getLongVolatile(slotAt(sequence * packetBytes) + PacketSlot.PROGRESS_OFFSET);
            events += PacketSlot.events(progress, sequence);
        }
        return events;
    }

    /** The events in the packets that were freed. The last of those is in the slot that always stays empty. */
    public long eventsFreed() {
        long sequence = messages.consumerPosition() / packetBytes - 1;
        int slot = slotAt(sequence * packetBytes);
        long earlier = memory.getLong(slot + PacketSlot.EARLIER_EVENTS_OFFSET);
        int events = PacketSlot.events(memory.getLongVolatile(slot + PacketSlot.PROGRESS_OFFSET), sequence);
        return events == 0 ? 0 : earlier + events;
    }

    /** Frees the oldest packets for writers to reuse. {@link #committed} must have returned them. */
    public void free(int packets) {
        // Agrona stops at the end of its buffer, so a batch that wraps takes two reads.
        int freed = messages.read(ALREADY_WRITTEN, packets);
        messages.read(ALREADY_WRITTEN, packets - freed);
        file.countDrain();
    }

    private long oldestPosition() throws DamagedRingException {
        long position = messages.consumerPosition();
        if (position < 0 || position % packetBytes != 0) {
            throw new DamagedRingException("its head is at " + position + ", where no packet starts");
        }
        return position;
    }

    private @Nullable Packet packetAt(long position) throws DamagedRingException {
        int slot = slotAt(position);
        long sequence = position / packetBytes;
        // Pairs with the release in RingWriter.publish.
        long progress = memory.getLongVolatile(slot + PacketSlot.PROGRESS_OFFSET);
        return PacketSlot.read(memory.byteBuffer(), slot, packetBytes, sequence, progress);
    }

    private int slotAt(long position) {
        return (int) position & (messages.capacity() - 1);
    }
}

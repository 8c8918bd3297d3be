package dev.ringmark.ring;

import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import org.agrona.concurrent.ringbuffer.OneToOneRingBuffer;
import org.agrona.concurrent.ringbuffer.RecordDescriptor;
import org.agrona.concurrent.ringbuffer.RingBufferDescriptor;

/**
 * Opens and commits the packets of one Agrona ring, for the thread that holds it. All state is in shared memory, so if
 * a holder fails at any step, the next one can commit or roll back what it left.
 */
final class PacketRing {
    private final SharedBuffer memory;
    private final OneToOneRingBuffer messages;
    private final int packetBytes;

    PacketRing(SharedBuffer memory) {
        this.memory = memory;
        messages = new OneToOneRingBuffer(memory);
        packetBytes = PacketSlot.bytesFor(messages.capacity());
    }

    ByteBuffer bytes() {
        return memory.byteBuffer();
    }

    int packetBytes() {
        return packetBytes;
    }

    /** Agrona wants room for the next message's header too, so one slot always stays empty. */
    boolean hasFreeSlot() {
        return usedBytes() + packetBytes < messages.capacity();
    }

    /** Whether the consumer has freed all but the newest packet. */
    boolean isCaughtUp() {
        return usedBytes() <= packetBytes;
    }

    /** Claims a slot and returns its offset, or a negative number if the ring is full. Call {@link #commitOrRollBack} first. */
    int open(long firstTimeNs, int cpu) {
        long position = messages.producerPosition();
        long earlierEvents = position == 0 ? 0 : eventsThrough(position - packetBytes);
        int message = messages.tryClaim(PacketSlot.MESSAGE_TYPE, packetBytes - RecordDescriptor.HEADER_LENGTH);
        if (message < 0) {
            return message;
        }
        int slot = message - RecordDescriptor.HEADER_LENGTH;
        memory.putLong(slot + PacketSlot.FIRST_TIME_OFFSET, firstTimeNs);
        memory.putLong(slot + PacketSlot.EARLIER_EVENTS_OFFSET, earlierEvents);
        memory.putInt(slot + PacketSlot.CPU_OFFSET, cpu);
        memory.putLongRelease(slot + PacketSlot.PROGRESS_OFFSET, PacketSlot.emptyProgress(position / packetBytes));
        return slot;
    }

    int maxPackets() {
        return messages.capacity() / packetBytes - 1;
    }

    /** Frees the oldest packet of a full ring. Only for a flight recorder, where no consumer moves the head. */
    void dropOldest() {
        memory.putLongRelease(
                messages.capacity() + RingBufferDescriptor.HEAD_POSITION_OFFSET,
                messages.consumerPosition() + packetBytes);
        // Pairs with RingCopier.isStillThere: the head moves before the freed slot is overwritten.
        VarHandle.storeStoreFence();
    }

    /**
     * Closes the open packet, if any: commits it if it has events, and otherwise rolls back its claim. Returns whether
     * it committed one.
     */
    boolean commitOrRollBack(long lastTimeNs) {
        long position = messages.producerPosition() - packetBytes;
        if (position < 0 || memory.getInt(slotAt(position)) > 0) {
            return false;
        }
        if (eventsAt(position) > 0) {
            memory.putLong(slotAt(position) + PacketSlot.LAST_TIME_OFFSET, lastTimeNs);
            messages.commit(slotAt(position) + RecordDescriptor.HEADER_LENGTH);
            return true;
        }
        memory.putLongRelease(messages.capacity() + RingBufferDescriptor.TAIL_POSITION_OFFSET, position);
        return false;
    }

    /** A time that no event of the newest packet exceeds, or 0 if there is none. */
    long lastTimeNs() {
        long position = messages.producerPosition() - packetBytes;
        return position < 0 ? 0 : memory.getLong(slotAt(position) + PacketSlot.LAST_TIME_OFFSET);
    }

    private long usedBytes() {
        return messages.producerPosition() - messages.consumerPosition();
    }

    private long eventsThrough(long position) {
        return memory.getLong(slotAt(position) + PacketSlot.EARLIER_EVENTS_OFFSET) + eventsAt(position);
    }

    private int eventsAt(long position) {
        return PacketSlot.events(memory.getLong(slotAt(position) + PacketSlot.PROGRESS_OFFSET), position / packetBytes);
    }

    private int slotAt(long position) {
        return (int) position & (messages.capacity() - 1);
    }
}

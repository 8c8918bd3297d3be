package dev.ringmark.ring;

import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.agrona.concurrent.ringbuffer.RingBufferDescriptor;
import org.jspecify.annotations.Nullable;

/** Copies what one ring held at a point in time, while writers go on overwriting it. It never writes to the ring. */
public final class RingCopier {
    /** An attempt fails only if writers wrap around the whole ring between two of its reads. */
    private static final int ATTEMPTS = 100;

    private final SharedBuffer memory;
    private final int capacity;
    private final int packetBytes;
    private long lastSequence = -1;
    private long lastProgress;
    private long lastOpenedNs;
    private long events;

    /** Notes where the ring ends now. Later events are no part of the copy. */
    public RingCopier(RingFile file, int ring) {
        memory = file.ringMemory(ring);
        capacity = file.plan().capacityOf(ring);
        packetBytes = PacketSlot.bytesFor(capacity);
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            long tail = memory.getLongVolatile(capacity + RingBufferDescriptor.TAIL_POSITION_OFFSET) / packetBytes;
            // The newest packet may have no event yet.
            if (noteEnd(tail - 1) || noteEnd(tail - 2) || tail <= 1) {
                return;
            }
        }
    }

    /** All events that were ever written to the ring, up to that moment. */
    public long events() {
        return events;
    }

    /** When its newest packet was opened. Writers next overwrite the ring for which this is earliest. */
    public long lastOpenedNs() {
        return lastOpenedNs;
    }

    /** The oldest packet that may still be there. */
    public long firstSequence() {
        return Math.max(0, Math.max(headSequence(), lastSequence - capacity / packetBytes));
    }

    public long lastSequence() {
        return lastSequence;
    }

    /** Copies the packet into {@code room} and returns it, or null if writers have overwritten it. */
    public @Nullable Packet copy(long sequence, ByteBuffer room) throws DamagedRingException {
        int slot = slotOf(sequence);
        long progress =
                sequence == lastSequence ? lastProgress : memory.getLongVolatile(slot + PacketSlot.PROGRESS_OFFSET);
        room.clear().put(0, memory.byteBuffer(), slot, packetBytes).order(ByteOrder.LITTLE_ENDIAN);
        return isStillThere(sequence) ? PacketSlot.read(room, 0, packetBytes, sequence, progress) : null;
    }

    private boolean noteEnd(long sequence) {
        if (sequence < 0) {
            return false;
        }
        int slot = slotOf(sequence);
        long progress = memory.getLongVolatile(slot + PacketSlot.PROGRESS_OFFSET);
        long earlier = memory.getLong(slot + PacketSlot.EARLIER_EVENTS_OFFSET);
        long openedNs = memory.getLong(slot + PacketSlot.FIRST_TIME_OFFSET);
        if (PacketSlot.events(progress, sequence) == 0 || !isStillThere(sequence)) {
            return false;
        }
        lastSequence = sequence;
        lastProgress = progress;
        lastOpenedNs = openedNs;
        events = earlier + PacketSlot.events(progress, sequence);
        return true;
    }

    /** Validates an optimistic read: whether the packet's slot has not been reused yet. */
    private boolean isStillThere(long sequence) {
        // Pairs with PacketRing.dropOldest: if the copy saw overwritten bytes, the next load sees the new head.
        VarHandle.acquireFence();
        return headSequence() <= sequence;
    }

    private long headSequence() {
        return memory.getLongVolatile(capacity + RingBufferDescriptor.HEAD_POSITION_OFFSET) / packetBytes;
    }

    private int slotOf(long sequence) {
        return (int) (sequence * packetBytes) & (capacity - 1);
    }
}

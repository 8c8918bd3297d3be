package dev.ringmark.ring;

import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.agrona.concurrent.ringbuffer.RingBufferDescriptor;
import org.jspecify.annotations.Nullable;

/** Copies what one ring held at a point in time, while writers go on overwriting it. It never writes to the ring. */
public final class RingCopier {
    /** An attempt fails only if writers wrap around the whole ring between two of its reads. */
    private static final int ATTEMPTS = 100;

    /** More packets than writers can fill between two copies. A larger gap means that the ring is damaged. */
    private static final long MAX_GAP = 1 << 20;

    private final SavedPackets saved;
    private final int ring;
    private final SharedBuffer memory;
    private final int capacity;
    private final int packetBytes;
    private long lastSequence = -1;
    private long lastProgress;
    private long lastOpenedNs;
    private long events;

    /**
     * Notes where the ring ends now. Later events are no part of the copy.
     *
     * @param saved where to look for the packets that writers have overwritten
     */
    public RingCopier(RingFile file, int ring, SavedPackets saved) {
        this.saved = saved;
        this.ring = ring;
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

    /** The oldest packet that may still be there, or was saved. */
    public long firstSequence() {
        long firstSaved = saved.firstSequence(ring);
        return lastSequence - firstSaved > MAX_GAP ? firstInRing() : Math.min(firstSaved, firstInRing());
    }

    public long lastSequence() {
        return lastSequence;
    }

    /** Copies the packet into {@code room} and returns it, or null if it is overwritten and was not saved. */
    public @Nullable Packet copy(long sequence, ByteBuffer room) throws IOException {
        Packet packet = copyFromRing(sequence, room);
        return packet != null || !saved.has(ring, sequence)
                ? packet
                : saved.load(ring, sequence, firstTimeAfter(sequence), room);
    }

    long firstInRing() {
        return Math.max(0, Math.max(headSequence(), lastSequence - capacity / packetBytes));
    }

    /** Leaves the whole slot in {@code room}. */
    @Nullable
    Packet copyFromRing(long sequence, ByteBuffer room) throws DamagedRingException {
        if (headSequence() > sequence) {
            return null;
        }
        int slot = slotOf(sequence);
        long progress =
                sequence == lastSequence ? lastProgress : memory.getLongVolatile(slot + PacketSlot.PROGRESS_OFFSET);
        room.clear().put(0, memory.byteBuffer(), slot, packetBytes).order(ByteOrder.LITTLE_ENDIAN);
        room.putLong(PacketSlot.PROGRESS_OFFSET, progress);
        return isStillThere(sequence) ? PacketSlot.read(room, 0, packetBytes, sequence, progress) : null;
    }

    /** When the oldest later packet that is still in the ring was opened. */
    private long firstTimeAfter(long sequence) {
        for (long later = Math.max(sequence + 1, firstInRing()); later <= lastSequence; later++) {
            long openedNs = memory.getLong(slotOf(later) + PacketSlot.FIRST_TIME_OFFSET);
            if (isStillThere(later)) {
                return openedNs;
            }
        }
        return Long.MAX_VALUE;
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

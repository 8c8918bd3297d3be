package dev.ringmark.ring;

import org.agrona.concurrent.ringbuffer.RingBufferDescriptor;

/**
 * Which of the events written so far a reader of the open chunk, or of a snapshot, will have.
 *
 * @param allAfterNs it has every event from after this time
 * @param noneBeforeNs it has none from before this one
 */
public record KeptHistory(long allAfterNs, long noneBeforeNs) {
    /**
     * For a flight recorder's rings. Only the newer half of each is sure to be kept, since writers go on until the
     * snapshot. One that overwrites during this call can only make the times later.
     */
    public static KeptHistory of(RingFile file) {
        long allAfterNs = Long.MIN_VALUE;
        long noneBeforeNs = Long.MAX_VALUE;
        for (int ring = 0; ring < file.ringsUsed(); ring++) {
            SharedBuffer memory = file.ringMemory(ring);
            int capacity = file.plan().capacityOf(ring);
            long head = memory.getLongVolatile(capacity + RingBufferDescriptor.HEAD_POSITION_OFFSET);
            long tail = memory.getLongVolatile(capacity + RingBufferDescriptor.TAIL_POSITION_OFFSET);
            long kept = Math.max(head, tail - capacity / 2);
            if (kept > 0) {
                // If that packet has been dropped, it is in the slot that always stays empty.
                int before = (int) (kept - PacketSlot.bytesFor(capacity)) & (capacity - 1);
                allAfterNs = Math.max(allAfterNs, memory.getLong(before + PacketSlot.LAST_TIME_OFFSET));
            }
            if (tail > head) {
                int oldest = (int) head & (capacity - 1);
                noneBeforeNs = Math.min(noneBeforeNs, memory.getLong(oldest + PacketSlot.FIRST_TIME_OFFSET));
            }
        }
        return new KeptHistory(allAfterNs, noneBeforeNs);
    }
}

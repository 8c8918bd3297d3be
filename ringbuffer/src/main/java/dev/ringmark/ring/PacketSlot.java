package dev.ringmark.ring;

import dev.ringmark.format.EventLayout;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One packet in a ring: an Agrona message of fixed size, so that its position gives its sequence number.
 *
 * <pre>
 * offset  field                       written by the ring's holder
 *    0    Agrona's length (32)        release: negative while open, positive once committed
 *    4    Agrona's type (32)          when claimed
 *    8    progress (64)               release, after each event; read with acquire by {@link RingReader}
 *   16    first time (64)             when opened
 *   24    last time (64)              while open, a bound that is raised before an event passes it; exact at the commit
 *   32    earlier events (64)         when opened: the events in this ring's earlier packets
 *   40    cpu (32), unused (32)       when opened; -1 before an event of another CPU is published
 *   48    events, in their CTF form
 *
 * progress: low 24 bits of the sequence number | events (20) | offset of the end of the last event (20)
 * </pre>
 *
 * Slots are reused without being cleared. The sequence number in the progress tells a new packet from a stale one.
 */
final class PacketSlot {
    static final int MESSAGE_TYPE = 1;

    static final int PROGRESS_OFFSET = 8;
    static final int FIRST_TIME_OFFSET = 16;
    static final int LAST_TIME_OFFSET = 24;
    static final int EARLIER_EVENTS_OFFSET = 32;
    static final int CPU_OFFSET = 40;
    static final int EVENTS_OFFSET = 48;

    private static final int FIELD_BITS = 20;
    private static final int FIELD_MASK = (1 << FIELD_BITS) - 1;

    /** What one more event adds to the progress, besides its bytes. */
    static final long ONE_EVENT = 1L << FIELD_BITS;

    private PacketSlot() {}

    /** Agrona limits a message to an eighth of the ring's capacity. */
    static int bytesFor(int ringCapacity) {
        return Math.min(ringCapacity / 8, RingPlan.MAX_PACKET_BYTES);
    }

    static long emptyProgress(long sequence) {
        return (sequence << (2 * FIELD_BITS)) | EVENTS_OFFSET;
    }

    /** The event count of packet {@code sequence}, or 0 if the progress word is another packet's. */
    static int events(long progress, long sequence) {
        boolean samePacket = ((progress ^ emptyProgress(sequence)) >>> (2 * FIELD_BITS)) == 0;
        return samePacket ? (int) (progress >>> FIELD_BITS) & FIELD_MASK : 0;
    }

    /** The packet in the slot at that offset, as far as the progress says, or null if it has no events. */
    static @Nullable Packet read(ByteBuffer memory, int slot, int packetBytes, long sequence, long progress)
            throws DamagedRingException {
        int events = events(progress, sequence);
        if (events == 0) {
            return null;
        }
        int end = (int) progress & FIELD_MASK;
        int length = end - EVENTS_OFFSET;
        if (end > packetBytes || length < events * EventLayout.COMPACT_BYTES) {
            throw new DamagedRingException(
                    "packet " + sequence + " claims " + events + " events in " + length + " bytes");
        }
        return new Packet(
                sequence,
                memory.getLong(slot + FIRST_TIME_OFFSET),
                memory.getLong(slot + LAST_TIME_OFFSET),
                memory.getInt(slot + CPU_OFFSET),
                events,
                memory.slice(slot + EVENTS_OFFSET, length));
    }
}

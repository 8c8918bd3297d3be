package dev.ringmark.ring;

import dev.ringmark.format.LossCause;
import dev.ringmark.format.Stamping;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.EnumMap;
import java.util.Map;
import org.agrona.concurrent.ringbuffer.RingBufferDescriptor;

/**
 * An approximate snapshot of a ring file's counters. It is read without mapping the file, so that monitoring cannot get
 * a SIGBUS when the recording ends, and leaves no mapping behind.
 *
 * @param events written to the rings so far
 * @param missing the events that were lost or skipped so far, not counting overwritten ones
 * @param usedBytes in packets that the rings hold
 * @param usableBytes the most that they can hold
 * @param timeNs on the service's clock, at most a tick ago
 */
public record RingCounters(
        long events,
        Map<LossCause, Long> missing,
        long usedBytes,
        long usableBytes,
        long triggers,
        long timeNs,
        boolean closed,
        Stamping stamping) {

    public static RingCounters read(FileChannel file) throws IOException {
        RingFile header = RingFile.attachHeader(read(file, 0, ByteBuffer.allocateDirect(RingFile.HEADER_BYTES)));
        RingPlan plan = header.plan();
        long events = 0;
        long usedBytes = 0;
        long usableBytes = 0;
        ByteBuffer room = ByteBuffer.allocate(RingBufferDescriptor.TRAILER_LENGTH);
        for (int ring = 0; ring < plan.rings(); ring++) {
            int capacity = plan.capacityOf(ring);
            int packetBytes = PacketSlot.bytesFor(capacity);
            usableBytes += capacity - packetBytes;
            if (ring < header.ringsUsed()) {
                read(file, plan.offsetOf(ring) + capacity, room.clear());
                long tail = room.getLong(RingBufferDescriptor.TAIL_POSITION_OFFSET);
                usedBytes +=
                        Math.max(0, Math.min(capacity, tail - room.getLong(RingBufferDescriptor.HEAD_POSITION_OFFSET)));
                events += eventsBefore(tail, file, plan.offsetOf(ring), capacity, room);
            }
        }
        Map<LossCause, Long> missing = new EnumMap<>(LossCause.class);
        for (LossCause cause : LossCause.values()) {
            missing.put(cause, header.losses().total(cause));
        }
        return new RingCounters(
                events,
                missing,
                usedBytes,
                usableBytes,
                header.triggers().latest(),
                header.heartbeatNs(),
                header.isClosed(),
                Stamping.ofCode(header.stampingCode()));
    }

    private static long eventsBefore(long tail, FileChannel file, int ringOffset, int capacity, ByteBuffer room)
            throws IOException {
        int packetBytes = PacketSlot.bytesFor(capacity);
        // The newest packet may have no event yet.
        for (long position = tail - packetBytes;
                position >= Math.max(0, tail - 2L * packetBytes);
                position -= packetBytes) {
            read(file, ringOffset + (position & (capacity - 1)), room.clear().limit(PacketSlot.EVENTS_OFFSET));
            int events = PacketSlot.events(room.getLong(PacketSlot.PROGRESS_OFFSET), position / packetBytes);
            if (events > 0) {
                return room.getLong(PacketSlot.EARLIER_EVENTS_OFFSET) + events;
            }
        }
        return 0;
    }

    private static ByteBuffer read(FileChannel file, long offset, ByteBuffer into) throws IOException {
        while (into.hasRemaining()) {
            if (file.read(into, offset + into.position()) < 0) {
                throw new EOFException("the ring file is cut short at " + file.size() + " bytes");
            }
        }
        return into.order(ByteOrder.LITTLE_ENDIAN);
    }
}

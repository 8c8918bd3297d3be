package dev.ringmark.ring;

import dev.ringmark.format.EventLayout;
import dev.ringmark.format.PacketHeaders;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Writes the ring that holds the kernel's events, for one thread of the recording's consumer. It is drained, copied
 * and recovered like the service's rings. Unlike {@link RingWriter}, it takes each event's thread and time from the
 * caller, and uses no atomic instruction; {@link SharedRequest} says why.
 */
public final class KernelRing {
    /** The most that an event takes before its fields. */
    public static final int MAX_HEADER_BYTES = EventLayout.EXTENDED_BYTES + EventLayout.MAX_THREAD_NAME_BYTES + 1;

    private final RingFile file;
    private final boolean overwrites;
    private final SharedBuffer memory;
    private final PacketRing packets;
    private final ByteBuffer fields;

    private int slot;
    private int position;
    /** Zero while no packet is open. */
    private int limit;

    private long progress;
    private long lastTimeNs;
    private long packetsOpened;

    /** Commits the packet that an earlier consumer left open. */
    public KernelRing(RingFile file, boolean overwrites) {
        this.file = file;
        this.overwrites = overwrites;
        memory = file.ringMemory(0);
        packets = new PacketRing(memory);
        fields = packets.bytes().duplicate().order(ByteOrder.LITTLE_ENDIAN);
        lastTimeNs = packets.lastTimeNs();
        commit();
    }

    /** The bytes left in the open packet, or 0 if none is open. */
    public int room() {
        return Math.max(0, limit - position);
    }

    /** Changes with each packet, in which threads must be named again. */
    public long packetsOpened() {
        return packetsOpened;
    }

    /** Opens a packet unless the open one has that many bytes left. Returns false if the ring is full. */
    public boolean makeRoom(int bytes, long timeNs) {
        if (room() >= bytes) {
            return true;
        } else if (limit != 0) {
            commit();
        }
        if (overwrites && !packets.hasFreeSlot()) {
            packets.dropOldest();
        }
        long firstTimeNs = Math.max(timeNs - 1, lastTimeNs);
        int opened = packets.hasFreeSlot() ? packets.open(firstTimeNs, PacketHeaders.UNKNOWN_CPU) : -1;
        if (opened < 0) {
            return false;
        }
        packetsOpened++;
        slot = opened;
        progress = memory.getLong(slot + PacketSlot.PROGRESS_OFFSET);
        lastTimeNs = firstTimeNs;
        position = slot + PacketSlot.EVENTS_OFFSET;
        limit = slot + packets.packetBytes() - RingWriter.OVERRUN_BYTES;
        return true;
    }

    /**
     * Begins an event, after {@link #makeRoom}. Its time is raised past the previous event's, since readers tell
     * repeated events by their time and thread.
     *
     * @param threadName null if the packet has it already
     * @return where to put the fields, with relative calls, before {@link #publish}
     */
    public ByteBuffer begin(int eventId, long nowNs, long thread, @Nullable String threadName) {
        long timeNs = Math.max(nowNs, lastTimeNs + 1);
        int id = threadName == null ? eventId : eventId | EventLayout.WITH_THREAD_NAME;
        int end = timeNs - lastTimeNs < 1L << EventLayout.COMPACT_TIME_BITS
                ? EventHeaders.putCompact(fields, position, id, timeNs, thread)
                : EventHeaders.putExtended(fields, position, id, timeNs, thread);
        lastTimeNs = timeNs;
        return fields.position(threadName == null ? end : EventHeaders.putThreadName(fields, end, threadName));
    }

    public void publish() {
        progress += PacketSlot.ONE_EVENT + (fields.position() - position);
        position = fields.position();
        memory.putLong(slot + PacketSlot.LAST_TIME_OFFSET, lastTimeNs);
        // Pairs with RingReader.packetAt.
        memory.putLongRelease(slot + PacketSlot.PROGRESS_OFFSET, progress);
    }

    /** Commits the open packet if it could be drained now. Otherwise near-empty packets would fill the ring. */
    public void flush() {
        if (limit != 0 && !overwrites && packets.isCaughtUp()) {
            commit();
        }
    }

    public void commit() {
        limit = 0;
        packets.commitOrRollBack(lastTimeNs);
        // Also without a packet, since an earlier consumer may have been killed between these two steps.
        file.countKernelCommit();
    }
}

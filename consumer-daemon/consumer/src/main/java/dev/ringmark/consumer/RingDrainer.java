package dev.ringmark.consumer;

import dev.ringmark.ring.DamagedRingException;
import dev.ringmark.ring.Packet;
import dev.ringmark.ring.RingReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Copies one ring's packets to a stream. Any drain thread may use it while holding {@link #lock}. */
final class RingDrainer {
    /** One system call writes up to 1 MiB. A larger batch would delay freeing room for writers. */
    private static final int MAX_BATCH = 16;

    final ReentrantLock lock = new ReentrantLock();

    private final int index;
    private final RingReader ring;
    private final PacketWriter out;
    private final BatchWriter writer;
    private EventStream stream;

    /** Packets before this one are on disk, though a consumer that was killed may not have freed them. */
    private long firstUnwritten;

    private long lastTimeNs;
    private long events;
    private long claimedBytes;
    private volatile @Nullable DamagedRingException damage;

    RingDrainer(int index, RingReader ring, PacketWriter out, BatchWriter writer) {
        this.index = index;
        this.ring = ring;
        this.out = out;
        this.writer = writer;
        stream = new EventStream(index, this);
    }

    /** Notes that an earlier consumer has written the packets up to that one, and that no later one is before that time. */
    void noteWritten(long sequence, long timeNs) {
        firstUnwritten = Math.max(firstUnwritten, sequence + 1);
        lastTimeNs = Math.max(lastTimeNs, timeNs);
    }

    /** Frees what an earlier consumer has written, and takes over its count. */
    void resume() throws DamagedRingException {
        for (int freed = 0; freed < ring.maxPackets() && isWritten(ring.committed(0)); freed++) {
            ring.free(1);
        }
        events = ring.eventsFreed();
    }

    int index() {
        return index;
    }

    EventStream stream() {
        return stream;
    }

    void writeTo(EventStream next) {
        stream = next;
    }

    /** Not while a written packet is still in the ring, since only its stream's tail shows that it is written. */
    boolean canSwitchTo(EventStream next) {
        return damage == null && next.lastTimeNs <= lastTimeNs && firstUnwritten <= ring.oldestSequence();
    }

    /** That of the next packet to be written. */
    long nextSequence() {
        return Math.max(firstUnwritten, ring.oldestSequence());
    }

    /** Needs no lock, nor do the next two. */
    boolean hasPackets() {
        return damage == null && ring.hasCommitted();
    }

    long oldestTimeNs() {
        return ring.oldestTimeNs();
    }

    long bytesWaiting() {
        return hasPackets() ? ring.bytesInUse() : 0;
    }

    /**
     * Writes a batch of committed packets and returns how many. They stay in the ring if it throws.
     *
     * @param othersFromNs the time of the oldest packet that waits in another ring
     */
    int drain(StreamAssignment assignment, long othersFromNs) throws IOException {
        try {
            List<Packet> batch = nextBatch(othersFromNs);
            if (!batch.isEmpty()) {
                assignment.lower(this, batch.get(0).firstTimeNs());
                write(batch);
                ring.free(batch.size());
            }
            return batch.size();
        } finally {
            writer.release(claimedBytes);
            claimedBytes = 0;
        }
    }

    int maxPackets() {
        return ring.maxPackets();
    }

    /** Writes the open packet if {@code mayWrite}. Call it once writers are gone and committed packets drained. */
    void drainOpenPacket(StreamAssignment assignment, boolean mayWrite) throws IOException {
        if (damage != null) {
            throw damage;
        }
        Packet open = ring.open();
        if (open != null && isWritten(open)) {
            events += open.events();
        } else if (open != null && mayWrite) {
            out.checkTimes(open, lastTimeNs);
            assignment.lower(this, open.firstTimeNs());
            write(List.of(open));
        }
    }

    void markDamaged(DamagedRingException cause) {
        damage = cause;
    }

    /** The events that are still in the ring, as far as they can be counted. */
    long eventsLeft() {
        return ring.eventsHeld();
    }

    long events() {
        return events;
    }

    private boolean isWritten(@Nullable Packet packet) {
        return packet != null && packet.sequence() < firstUnwritten;
    }

    /** Stops before a damaged packet, so that the packets in front of it are written first. */
    private List<Packet> nextBatch(long othersFromNs) throws DamagedRingException {
        List<Packet> batch = new ArrayList<>();
        Packet previous = null;
        long limit = writer.claimLimit();
        try {
            while (batch.size() < Math.min(MAX_BATCH, ring.maxPackets())) {
                Packet packet = ring.committed(batch.size());
                if (packet == null || (previous != null && leavesGapForOthers(previous, packet, othersFromNs))) {
                    break;
                }
                out.checkTimes(packet, previous == null ? lastTimeNs : previous.lastTimeNs());
                int bytes = packet.eventBytes().remaining();
                claimedBytes += bytes;
                if (writer.claim(bytes) >= limit) {
                    break;
                }
                previous = packet;
                batch.add(packet);
            }
        } catch (DamagedRingException e) {
            if (batch.isEmpty()) {
                throw e;
            }
        }
        return batch;
    }

    /** Whether the writer may have been in other rings between these packets. Theirs then go first. */
    private static boolean leavesGapForOthers(Packet previous, Packet next, long othersFromNs) {
        return othersFromNs < next.firstTimeNs()
                && next.firstTimeNs() - previous.lastTimeNs() > previous.lastTimeNs() - previous.firstTimeNs();
    }

    private void write(List<Packet> batch) throws IOException {
        Packet last = batch.get(batch.size() - 1);
        events += writer.write(batch, stream);
        firstUnwritten = last.sequence() + 1;
        lastTimeNs = last.lastTimeNs();
        stream.lastTimeNs = lastTimeNs;
    }
}

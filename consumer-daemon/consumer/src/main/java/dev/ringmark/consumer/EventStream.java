package dev.ringmark.consumer;

import dev.ringmark.consumer.output.CtfDirectory;
import dev.ringmark.consumer.output.StreamTail;
import dev.ringmark.format.PacketHeaders;
import dev.ringmark.ring.DamagedRingException;
import dev.ringmark.ring.Packet;
import dev.ringmark.ring.RingReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Copies one ring's packets to its stream file. Any drain thread may use it while holding {@link #lock}. */
final class EventStream {
    /** One system call writes up to 1 MiB. A larger batch would delay freeing room for writers. */
    private static final int MAX_BATCH = 16;

    final ReentrantLock lock = new ReentrantLock();

    private final int index;
    private final RingReader ring;
    private final PacketWriter out;
    private final MetadataUpdater metadataUpdater;
    private final ChunkSequence chunks;
    private final DirectWrites direct;

    /** Packets before this one are on disk, though a consumer that was killed may not have freed them. */
    private long nextSequence;

    private long lastTimeNs;
    private long events;
    private volatile @Nullable DamagedRingException damage;

    EventStream(
            int index,
            RingReader ring,
            PacketWriter out,
            MetadataUpdater metadataUpdater,
            ChunkSequence chunks,
            DirectWrites direct) {
        this.direct = direct;
        this.index = index;
        this.ring = ring;
        this.out = out;
        this.metadataUpdater = metadataUpdater;
        this.chunks = chunks;
    }

    /** Resumes after an earlier consumer. Call it before any rotation, since only the open chunk has the tail. */
    void resume(@Nullable StreamTail tail) throws DamagedRingException {
        if (tail != null) {
            nextSequence = tail.place().sequence() + 1;
            lastTimeNs = tail.place().lastTimeNs();
        }
        for (int freed = 0; freed < ring.maxPackets() && isWritten(ring.committed(0)); freed++) {
            ring.free(1);
        }
        events = ring.eventsFreed();
    }

    int index() {
        return index;
    }

    boolean hasPackets() {
        return damage == null && ring.hasCommitted();
    }

    /** Writes a batch of committed packets and returns how many. They stay in the ring if it throws. */
    int drain() throws IOException {
        List<Packet> batch = nextBatch();
        if (!batch.isEmpty()) {
            write(batch);
            ring.free(batch.size());
        }
        return batch.size();
    }

    int maxPackets() {
        return ring.maxPackets();
    }

    /** Writes the open packet if {@code mayWrite}. Call it once writers are gone and committed packets drained. */
    void drainOpenPacket(boolean mayWrite) throws IOException {
        if (damage != null) {
            throw damage;
        }
        Packet open = ring.open();
        if (open != null && isWritten(open)) {
            events += open.events();
        } else if (open != null && mayWrite) {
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
        return packet != null && packet.sequence() < nextSequence;
    }

    /** Stops before a damaged packet, so that the packets in front of it are written first. */
    private List<Packet> nextBatch() throws DamagedRingException {
        List<Packet> batch = new ArrayList<>();
        long previousNs = lastTimeNs;
        long room = chunks.room();
        try {
            while (batch.size() < Math.min(MAX_BATCH, ring.maxPackets()) && (room > 0 || batch.isEmpty())) {
                Packet packet = ring.committed(batch.size());
                if (packet == null) {
                    break;
                }
                out.checkTimes(packet, previousNs);
                previousNs = packet.lastTimeNs();
                room -= packet.eventBytes().remaining();
                batch.add(packet);
            }
        } catch (DamagedRingException e) {
            if (batch.isEmpty()) {
                throw e;
            }
        }
        return batch;
    }

    private void write(List<Packet> batch) throws IOException {
        Packet last = batch.get(batch.size() - 1);
        out.checkTimes(batch.get(0), lastTimeNs);
        metadataUpdater.update();
        // Nothing is allocated after the write: an OutOfMemoryError there would cause the batch to be written twice.
        long batchEvents = 0;
        long batchBytes = 0;
        for (Packet packet : batch) {
            batchEvents += packet.events();
            batchBytes += PacketHeaders.EVENT_HEADER_BYTES + packet.eventBytes().remaining();
        }
        StreamFile file = chunks.files().stream(CtfDirectory.ringStream(index));
        AtomicLong eventsInChunk = chunks.files().eventsIn(CtfDirectory.ringStream(index));
        long first = batch.get(0).sequence();
        if (!chunks.isSpooled() && direct.wants(batchBytes)) {
            chunks.count(direct.append(file, out.parts(batch, index, first, file.bytesToBlockEnd(batchBytes))));
        } else {
            chunks.count(out.write(batch, index, first, file));
        }
        events += batchEvents;
        eventsInChunk.addAndGet(batchEvents);
        nextSequence = last.sequence() + 1;
        lastTimeNs = last.lastTimeNs();
    }
}

package dev.ringmark.consumer;

import dev.ringmark.format.PacketHeaders;
import dev.ringmark.ring.DamagedRingException;
import dev.ringmark.ring.Packet;
import dev.ringmark.ring.RingReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Moves one ring's packets to its stream. Any drain thread may, while it holds {@link #lock}. */
final class EventStream {
    /** One system call for up to a mebibyte; more would keep room from writers for longer. */
    private static final int MAX_BATCH = 16;

    final ReentrantLock lock = new ReentrantLock();

    private final int index;
    private final RingReader ring;
    private final StreamFile file;
    private final PacketHeaders headers;
    private final Declarations declarations;
    private final long latestValidNs;
    private long lastTimeNs;
    private long events;
    private volatile @Nullable DamagedRingException damage;

    /** Times above {@code latestValidNs} would overflow in readers once the clock's offset is added. */
    EventStream(
            int index,
            RingReader ring,
            StreamFile file,
            PacketHeaders headers,
            Declarations declarations,
            long latestValidNs) {
        this.index = index;
        this.ring = ring;
        this.file = file;
        this.headers = headers;
        this.declarations = declarations;
        this.latestValidNs = latestValidNs;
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

    /** Writes all that is left, the open packet too. For when the writers have gone. */
    void drainToEnd() throws IOException {
        if (damage != null) {
            throw damage;
        }
        // Bounded, in case they have not: what the ring holds now is all that was promised.
        int batches = ring.maxPackets() / MAX_BATCH + 2;
        while (batches > 0 && drain() > 0) {
            batches--;
        }
        Packet open = ring.open();
        if (open != null) {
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

    long bytes() {
        return file.bytes();
    }

    void close() throws IOException {
        file.close();
    }

    /** Stops before damage, so that the packets in front of it are written first. */
    private List<Packet> nextBatch() throws DamagedRingException {
        List<Packet> batch = new ArrayList<>();
        long previousNs = lastTimeNs;
        try {
            while (batch.size() < Math.min(MAX_BATCH, ring.maxPackets())) {
                Packet packet = ring.committed(batch.size());
                if (packet == null) {
                    break;
                }
                checkTimes(packet, previousNs);
                previousNs = packet.lastTimeNs();
                batch.add(packet);
            }
        } catch (DamagedRingException e) {
            if (batch.isEmpty()) {
                throw e;
            }
        }
        return batch;
    }

    private void checkTimes(Packet packet, long previousNs) throws DamagedRingException {
        if (packet.firstTimeNs() < previousNs
                || packet.lastTimeNs() < packet.firstTimeNs()
                || packet.lastTimeNs() > latestValidNs) {
            throw new DamagedRingException("packet " + packet.sequence() + " runs from " + packet.firstTimeNs() + " to "
                    + packet.lastTimeNs() + " ns, after one that ended at " + previousNs);
        }
    }

    private void write(List<Packet> batch) throws IOException {
        checkTimes(batch.get(0), lastTimeNs);
        declarations.update();
        ByteBuffer[] parts = new ByteBuffer[2 * batch.size()];
        long batchEvents = 0;
        for (int i = 0; i < batch.size(); i++) {
            Packet packet = batch.get(i);
            ByteBuffer header = ByteBuffer.allocate(PacketHeaders.EVENT_HEADER_BYTES);
            PacketHeaders.Place place =
                    new PacketHeaders.Place(packet.sequence(), packet.firstTimeNs(), packet.lastTimeNs());
            headers.putEventHeader(
                    header, index, place, packet.cpu(), packet.eventBytes().remaining());
            parts[2 * i] = header.flip();
            parts[2 * i + 1] = packet.eventBytes();
            batchEvents += packet.events();
        }
        file.append(parts);
        events += batchEvents;
        lastTimeNs = batch.get(batch.size() - 1).lastTimeNs();
    }
}

package dev.ringmark.consumer;

import dev.ringmark.format.PacketHeaders;
import dev.ringmark.format.TraceOrigin;
import dev.ringmark.ring.DamagedRingException;
import dev.ringmark.ring.Packet;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;

/**
 * Validates packets' timestamps, adds their CTF headers and appends them to a stream file.
 *
 * @param latestValidNs later times would overflow in readers once the clock's offset is added
 */
record PacketWriter(PacketHeaders headers, long latestValidNs) {
    static PacketWriter of(UUID traceId, TraceOrigin origin) {
        return new PacketWriter(new PacketHeaders(traceId), Long.MAX_VALUE - Math.max(0, origin.epochOffsetNs()) - 1);
    }

    void checkTimes(Packet packet, long previousNs) throws DamagedRingException {
        if (packet.firstTimeNs() < previousNs
                || packet.lastTimeNs() < packet.firstTimeNs()
                || packet.lastTimeNs() > latestValidNs) {
            throw new DamagedRingException("packet " + packet.sequence() + " runs from " + packet.firstTimeNs() + " to "
                    + packet.lastTimeNs() + " ns, after one that ended at " + previousNs);
        }
    }

    /** Appends them with consecutive numbers, and returns the bytes that they took. */
    long write(List<Packet> packets, int ring, long firstSequence, StreamFile file) throws IOException {
        return file.append(parts(packets, ring, firstSequence, 0));
    }

    /** The buffers for a gathering write: each packet's header and events, and then the last packet's padding. */
    ByteBuffer[] parts(List<Packet> packets, int ring, long firstSequence, int paddingBytes) {
        ByteBuffer[] parts = new ByteBuffer[2 * packets.size() + (paddingBytes > 0 ? 1 : 0)];
        if (paddingBytes > 0) {
            parts[parts.length - 1] = ByteBuffer.allocate(paddingBytes);
        }
        for (int i = 0; i < packets.size(); i++) {
            Packet packet = packets.get(i);
            ByteBuffer header = ByteBuffer.allocate(PacketHeaders.EVENT_HEADER_BYTES);
            PacketHeaders.Place place =
                    new PacketHeaders.Place(firstSequence + i, packet.firstTimeNs(), packet.lastTimeNs());
            headers.putEventHeader(
                    header,
                    ring,
                    place,
                    packet.cpu(),
                    packet.eventBytes().remaining(),
                    i == packets.size() - 1 ? paddingBytes : 0);
            parts[2 * i] = header.flip();
            parts[2 * i + 1] = packet.eventBytes();
        }
        return parts;
    }
}

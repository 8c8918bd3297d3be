package dev.ringmark.relay.protocol;

import dev.ringmark.format.PacketHeaders;
import java.nio.ByteBuffer;

/** Finds the packet boundaries in a buffer of stream data. */
public final class Packets {
    private Packets() {}

    /** The size of the packet at that index, or 0 if no whole one is there. */
    public static int sizeAt(ByteBuffer packets, int index) {
        int left = packets.limit() - index;
        long bytes = left < PacketHeaders.LOSS_PACKET_BYTES ? 0 : PacketHeaders.packetBytes(packets.slice(index, left));
        return bytes >= PacketHeaders.LOSS_PACKET_BYTES && bytes <= left ? (int) bytes : 0;
    }

    public static long sequenceAt(ByteBuffer packets, int index) {
        return PacketHeaders.placeOf(packets.slice(index, packets.limit() - index))
                .sequence();
    }
}

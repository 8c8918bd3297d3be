package dev.ringmark.format;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.UUID;

/**
 * Encodes the header and context that open each packet of one trace. The consumer writes all of it.
 *
 * <pre>
 *  0 magic (32)         4 trace uuid (128)    20 stream class (32)   24 stream (64)
 * 32 first time (64)   40 last time (64)      48 content bits (64)   56 packet bits (64)   64 sequence (64)
 * event packet:        72 cpu (32)            76 events
 * loss packet:         72 lost so far (64)    80 cause (32)          84 end
 * </pre>
 */
public record PacketHeaders(UUID traceId) {
    public static final int EVENT_HEADER_BYTES = 76;
    public static final int LOSS_PACKET_BYTES = 84;
    public static final int UNKNOWN_CPU = -1;

    static final int EVENT_STREAM_CLASS = 0;
    static final int LOSS_STREAM_CLASS = 1;
    static final int SKIP_STREAM_CLASS = 2;

    private static final int MAGIC = 0xC1FC1FC1;
    private static final int FIRST_TIME_OFFSET = 32;
    private static final int LAST_TIME_OFFSET = 40;
    private static final int PACKET_BITS_OFFSET = 56;
    private static final int SEQUENCE_OFFSET = 64;
    private static final int COUNT_OFFSET = 72;

    /** A packet's position in its stream. */
    public record Place(long sequence, long firstTimeNs, long lastTimeNs) {}

    /** The size of the packet that the buffer starts with, or 0 if it does not start with one. */
    public static long packetBytes(ByteBuffer header) {
        long bits = header.order(ByteOrder.LITTLE_ENDIAN).getLong(PACKET_BITS_OFFSET);
        boolean valid = header.getInt(0) == MAGIC && bits % Byte.SIZE == 0 && bits / Byte.SIZE >= EVENT_HEADER_BYTES;
        return valid ? bits / Byte.SIZE : 0;
    }

    public static Place placeOf(ByteBuffer header) {
        return new Place(
                header.order(ByteOrder.LITTLE_ENDIAN).getLong(SEQUENCE_OFFSET),
                header.getLong(FIRST_TIME_OFFSET),
                header.getLong(LAST_TIME_OFFSET));
    }

    /** The running total in a loss packet. */
    public static long countOf(ByteBuffer packet) {
        return packet.order(ByteOrder.LITTLE_ENDIAN).getLong(COUNT_OFFSET);
    }

    /** Appends what precedes {@code eventBytes} of events from a ring. */
    public void putEventHeader(ByteBuffer out, int ring, Place place, int cpu, int eventBytes) {
        putEventHeader(out, ring, place, cpu, eventBytes, 0);
    }

    /** The same for a packet that has padding after its events. */
    public void putEventHeader(ByteBuffer out, int ring, Place place, int cpu, int eventBytes, int paddingBytes) {
        putCommon(out, EVENT_STREAM_CLASS, ring, place, EVENT_HEADER_BYTES + eventBytes, paddingBytes);
        out.putInt(cpu);
    }

    /** Appends a whole packet of the stream that counts the losses of one cause. */
    public void putLossPacket(ByteBuffer out, LossCause cause, Place place, long lostSoFar) {
        putCommon(
                out, cause.isSkip() ? SKIP_STREAM_CLASS : LOSS_STREAM_CLASS, cause.code(), place, LOSS_PACKET_BYTES, 0);
        out.putLong(lostSoFar).putInt(cause.code());
    }

    private void putCommon(
            ByteBuffer out, int streamClass, int stream, Place place, int contentBytes, int paddingBytes) {
        out.order(ByteOrder.LITTLE_ENDIAN)
                .putInt(MAGIC)
                .putLong(Long.reverseBytes(traceId.getMostSignificantBits()))
                .putLong(Long.reverseBytes(traceId.getLeastSignificantBits()))
                .putInt(streamClass)
                .putLong(stream)
                .putLong(place.firstTimeNs())
                .putLong(place.lastTimeNs())
                .putLong((long) contentBytes * Byte.SIZE)
                .putLong(((long) contentBytes + paddingBytes) * Byte.SIZE)
                .putLong(place.sequence());
    }
}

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
 * loss packet:         72 count (64)          80 cause (32)          84 end, or a loss event
 * loss event:          84 id 0 (16)           86 low time bits (32)  90 increase (64)        98 end
 * </pre>
 *
 * A loss packet's stream is the cause's code (8 bits) and a base (56). The running total is the base plus the count.
 */
public record PacketHeaders(UUID traceId) {
    public static final int EVENT_HEADER_BYTES = 76;
    public static final int LOSS_PACKET_BYTES = 84;
    public static final int LOSS_EVENT_BYTES = 14;
    public static final int UNKNOWN_CPU = -1;

    static final int EVENT_STREAM_CLASS = 0;
    static final int LOSS_STREAM_CLASS = 1;
    static final int SKIP_STREAM_CLASS = 2;

    private static final int MAGIC = 0xC1FC1FC1;
    private static final int CAUSE_BITS = 8;
    private static final long MAX_BASE = Long.MAX_VALUE >>> CAUSE_BITS;
    private static final int STREAM_CLASS_OFFSET = 20;
    private static final int STREAM_OFFSET = 24;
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
        return baseOf(packet) + packet.getLong(COUNT_OFFSET);
    }

    /** The part of a loss packet's running total that its count leaves out. */
    public static long baseOf(ByteBuffer packet) {
        return baseInStreamId(packet.order(ByteOrder.LITTLE_ENDIAN).getLong(STREAM_OFFSET));
    }

    public static long baseInStreamId(long streamInstanceId) {
        return streamInstanceId >>> CAUSE_BITS;
    }

    /** Makes a packet of losses count from that base, with the same running total. Other packets stay as they are. */
    public static void rebase(ByteBuffer packet, long base) {
        long total = countOf(packet);
        // Only a damaged total is too large to be a base.
        if (packet.getInt(STREAM_CLASS_OFFSET) == LOSS_STREAM_CLASS && base >= 0 && base <= MAX_BASE) {
            packet.putLong(STREAM_OFFSET, base << CAUSE_BITS | Byte.toUnsignedLong(packet.get(STREAM_OFFSET)));
            packet.putLong(COUNT_OFFSET, total - base);
        }
    }

    /** The event that follows a loss packet's context, stamped with the packet's first time. */
    public static byte[] lossEvent(long timeNs, long increase) {
        return ByteBuffer.allocate(LOSS_EVENT_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putShort((short) 0)
                .putInt((int) timeNs)
                .putLong(increase)
                .array();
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

    /** Appends a packet without an event to the stream that counts the losses of one cause. Its base is 0. */
    public void putLossPacket(ByteBuffer out, LossCause cause, Place place, long lostSoFar) {
        putLossContext(out, cause, place, lostSoFar, LOSS_PACKET_BYTES);
    }

    /** The same with a loss event. Trace Compass stops at a packet that has no event, unless it is its file's first. */
    public void putLossPacket(ByteBuffer out, LossCause cause, Place place, long lostSoFar, long increase) {
        putLossContext(out, cause, place, lostSoFar, LOSS_PACKET_BYTES + LOSS_EVENT_BYTES);
        out.put(lossEvent(place.firstTimeNs(), increase));
    }

    private void putLossContext(ByteBuffer out, LossCause cause, Place place, long lostSoFar, int contentBytes) {
        putCommon(out, cause.isSkip() ? SKIP_STREAM_CLASS : LOSS_STREAM_CLASS, cause.code(), place, contentBytes, 0);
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

package dev.ringmark.ring;

import dev.ringmark.format.EventLayout;
import java.nio.ByteBuffer;

/** Writes event headers in the format of {@link EventLayout}. Each {@code put} returns the offset of its end. */
final class EventHeaders {
    private EventHeaders() {}

    /** The room that an event needs at worst: with an extended header, and its thread's name. */
    static int maxEventBytes(int fieldBytes, String threadName) {
        int nameBytes = Utf8.maxBytes(threadName, EventLayout.MAX_THREAD_NAME_BYTES) + 1;
        return EventLayout.EXTENDED_BYTES + nameBytes + fieldBytes;
    }

    /** For a small id and a time that is close to the previous event's. */
    static int putCompact(ByteBuffer out, int at, int eventId, long timeNs, long thread) {
        out.putLong(at, eventId | (timeNs << Short.SIZE));
        out.putInt(at + EventLayout.COMPACT_THREAD_OFFSET, (int) thread);
        return at + EventLayout.COMPACT_BYTES;
    }

    static int putExtended(ByteBuffer out, int at, int eventId, long timeNs, long thread) {
        out.putShort(at, (short) EventLayout.EXTENDED);
        out.putInt(at + EventLayout.EXTENDED_ID_OFFSET, eventId);
        out.putLong(at + EventLayout.EXTENDED_TIME_OFFSET, timeNs);
        out.putInt(at + EventLayout.EXTENDED_THREAD_OFFSET, (int) thread);
        return at + EventLayout.EXTENDED_BYTES;
    }

    static int putThreadName(ByteBuffer out, int at, String threadName) {
        int end = Utf8.put(out, at, threadName.replace('\0', Utf8.REPLACEMENT), EventLayout.MAX_THREAD_NAME_BYTES);
        out.put(end, (byte) 0);
        return end + 1;
    }
}

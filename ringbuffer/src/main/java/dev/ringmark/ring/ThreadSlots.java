package dev.ringmark.ring;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link RingSet} knows of each CPU and thread, and the usual way to a ring. It is a record because the JIT
 * compiler takes a record's fields for constants, which spares each event their loads and bounds checks.
 *
 * @param rings the ring that each CPU tries first, or each thread unless {@code byCpu}
 * @param lastTimesNs a thread's events are stamped later than this, so that a coarse clock cannot reorder it across rings
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record ThreadSlots(boolean byCpu, @Nullable RingWriter[] rings, long[] lastTimesNs) {
    /** CPUs or threads whose numbers collide share a slot, which costs them only speed. */
    static final int COUNT = 1024;

    private static final int LONGS_PER_CACHE_LINE = 8;

    static ThreadSlots empty(boolean byCpu) {
        long[] lastTimesNs = new long[(COUNT + 1) * LONGS_PER_CACHE_LINE];
        Arrays.fill(lastTimesNs, -1);
        return new ThreadSlots(byCpu, new RingWriter[COUNT], lastTimesNs);
    }

    /**
     * Takes a ring and begins an event in it, if that can simply follow the last one in the usual ring. Otherwise it
     * returns null, and the caller goes on to {@link RingSet#claim}. Kept apart so that the JIT compiler inlines this one.
     *
     * @param nowNs from a reading of the {@link RingSet#clock}, like {@code cpu}
     * @param fieldBytes no fewer than the fields will take; a loose bound will do
     */
    public @Nullable RingWriter tryClaim(long nowNs, int cpu, int eventId, int fieldBytes) {
        Thread thread = Thread.currentThread();
        long threadId = thread.getId();
        int timeIndex = timeIndexOf(threadId);
        RingWriter ring = rings[indexOf(threadId, cpu)];
        if (ring == null
                || nowNs <= lastTimesNs[timeIndex]
                || !ring.tryBeginNext(eventId, fieldBytes, nowNs, threadId, thread.getName(), cpu)) {
            return null;
        }
        lastTimesNs[timeIndex] = nowNs;
        return ring;
    }

    int indexOf(long threadId, int cpu) {
        return (byCpu ? cpu : (int) threadId) & (COUNT - 1);
    }

    /** Each has a cache line of its own, and the first line holds the array's length. */
    static int timeIndexOf(long threadId) {
        return (((int) threadId & (COUNT - 1)) + 1) * LONGS_PER_CACHE_LINE;
    }
}

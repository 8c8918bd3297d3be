package dev.ringmark.ring;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The per-CPU and per-thread state of a {@link RingSet}, and the fast path for claiming a ring. It is a record because
 * the JIT compiler constant-folds a record's fields, which saves each event their loads and bounds checks.
 *
 * @param rings the ring that each CPU tries first, or each thread unless {@code byCpu}
 * @param lastTimesNs each thread's last timestamp. Its next is later, so a coarse clock cannot reorder it across rings.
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
     * Locks the ring that this CPU or thread used last and begins an event, if that fits its open packet. Otherwise
     * returns null, and the caller falls back to {@link RingSet#claim}. It is separate so that it stays small enough to
     * inline.
     *
     * @param nowNs from a reading of the {@link RingSet#clock}, like {@code cpu}
     * @param fieldBytes an upper bound on the fields' size, which may be loose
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

    /** Each entry has its own cache line. The first line is skipped, since the array's length is in it. */
    static int timeIndexOf(long threadId) {
        return (((int) threadId & (COUNT - 1)) + 1) * LONGS_PER_CACHE_LINE;
    }
}

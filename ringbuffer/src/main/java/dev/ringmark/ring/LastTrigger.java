package dev.ringmark.ring;

import org.jspecify.annotations.Nullable;

/**
 * The event that last fired a trigger. Threads of the service store it without a lock, before they ask for a snapshot.
 * A checksum tells a whole entry from one that is half written, and from the zeros that release 1.0.0 leaves.
 *
 * <pre>
 *  0  time (64)
 *  8  span id (64)
 * 16  duration (64)
 * 24  type id (32), position of the trigger (32)
 * 32  checksum (64)       last, with release
 * </pre>
 */
public final class LastTrigger {
    static final int BYTES = 5 * Long.BYTES;

    private static final int SPAN_OFFSET = 8;
    private static final int DURATION_OFFSET = 16;
    private static final int SOURCE_OFFSET = 24;
    private static final int CHECKSUM_OFFSET = 32;
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;
    private static final int MAX_READS = 100;

    /**
     * One firing.
     *
     * @param position among the recording's triggers that watch the type, from 0
     * @param timeNs of the instant, or of the span's end
     * @param durationNs negative for an instant
     */
    public record Entry(int typeId, int position, long timeNs, long spanId, long durationNs) {}

    private final SharedBuffer words;

    LastTrigger(SharedBuffer words) {
        this.words = words;
    }

    public void store(int typeId, int position, long timeNs, long spanId, long durationNs) {
        long source = ((long) position << Integer.SIZE) | Integer.toUnsignedLong(typeId);
        words.putLong(0, timeNs);
        words.putLong(SPAN_OFFSET, spanId);
        words.putLong(DURATION_OFFSET, durationNs);
        words.putLong(SOURCE_OFFSET, source);
        words.putLongRelease(CHECKSUM_OFFSET, checksum(timeNs, spanId, durationNs, source));
    }

    /** Null if there is no whole entry. */
    public @Nullable Entry read() {
        for (int i = 0; i < MAX_READS; i++) {
            long checksum = words.getLongVolatile(CHECKSUM_OFFSET);
            long timeNs = words.getLong(0);
            long spanId = words.getLong(SPAN_OFFSET);
            long durationNs = words.getLong(DURATION_OFFSET);
            long source = words.getLong(SOURCE_OFFSET);
            if (checksum == checksum(timeNs, spanId, durationNs, source)) {
                return new Entry((int) source, (int) (source >>> Integer.SIZE), timeNs, spanId, durationNs);
            }
            Thread.onSpinWait();
        }
        return null;
    }

    private static long checksum(long timeNs, long spanId, long durationNs, long source) {
        return ((timeNs * MULTIPLIER + spanId) * MULTIPLIER + durationNs) * MULTIPLIER + source + 1;
    }
}

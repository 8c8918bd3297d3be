package dev.ringmark.options;

import dev.ringmark.cpu.ClockChoice;
import dev.ringmark.format.Durations;
import dev.ringmark.ring.ByteSizes;
import dev.ringmark.ring.RingChoice;
import dev.ringmark.ring.RingPlan;
import dev.ringmark.ring.WhenFull;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The options that say how a recording stamps its events, and how much it keeps in memory and on disk. A limit that is
 * not set is {@link #NEVER}.
 */
public record StorageOptions(
        ClockChoice clock,
        RingChoice buffers,
        long bufferBytes,
        WhenFull whenFull,
        long triggerIntervalNs,
        boolean compresses,
        long rotateBytes,
        long rotateNs,
        long maxBytes,
        long maxAgeNs,
        MinFree minFree) {
    public static final long NEVER = Long.MAX_VALUE;

    /** Retention deletes whole chunks, so unless rotation is set explicitly, a limit is divided into this many. */
    public static final int CHUNKS_PER_LIMIT = 8;

    private static final long MIN_DISK_BYTES = 64 << 10;
    private static final long MIN_PERIOD_NS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long DEFAULT_TRIGGER_INTERVAL_NS = TimeUnit.SECONDS.toNanos(10);

    static StorageOptions parse(Map<OptionKey, String> given) {
        String clock = given.get(OptionKey.CLOCK);
        String buffers = given.get(OptionKey.BUFFERS);
        String bufferSize = given.get(OptionKey.BUFFER_SIZE);
        String whenFull = given.get(OptionKey.WHEN_FULL);
        String minFree = given.get(OptionKey.MIN_FREE);
        long maxBytes = bytes(given.get(OptionKey.MAX_SIZE), NEVER);
        long maxAgeNs = nanos(given.get(OptionKey.MAX_AGE), NEVER);
        return new StorageOptions(
                clock == null ? ClockChoice.AUTO : ClockChoice.parse(clock),
                buffers == null ? RingChoice.PER_CORE : RingChoice.parse(buffers),
                bufferSize == null ? RingPlan.DEFAULT_BYTES : RingPlan.checkSize(ByteSizes.parse(bufferSize)),
                whenFull == null ? WhenFull.DISCARD : WhenFull.parse(whenFull),
                nanos(given.get(OptionKey.TRIGGER_INTERVAL), DEFAULT_TRIGGER_INTERVAL_NS),
                Booleans.parse(given.get(OptionKey.COMPRESS)),
                bytes(given.get(OptionKey.ROTATE_SIZE), partOf(maxBytes)),
                nanos(given.get(OptionKey.ROTATE_EVERY), partOf(maxAgeNs)),
                maxBytes,
                maxAgeNs,
                minFree == null ? MinFree.DEFAULT : MinFree.parse(minFree));
    }

    public boolean hasRetention() {
        return maxBytes != NEVER || maxAgeNs != NEVER;
    }

    /** With those limits on size and age, and the rotation that they imply.  */
    public StorageOptions keeping(long bytes, long ageNs) {
        return new StorageOptions(
                clock,
                buffers,
                bufferBytes,
                whenFull,
                triggerIntervalNs,
                compresses,
                partOf(bytes),
                partOf(ageNs),
                bytes,
                ageNs,
                minFree);
    }

    private static long partOf(long limit) {
        return limit == NEVER ? NEVER : limit / CHUNKS_PER_LIMIT;
    }

    private static long bytes(@Nullable String text, long otherwise) {
        if (text != null && ByteSizes.parse(text) < MIN_DISK_BYTES) {
            throw new IllegalArgumentException("\"" + text + "\" is less than " + ByteSizes.format(MIN_DISK_BYTES)
                    + "; a size without a unit is in bytes");
        }
        return text == null ? otherwise : ByteSizes.parse(text);
    }

    private static long nanos(@Nullable String text, long otherwise) {
        if (text != null && Durations.parseNs(text) < MIN_PERIOD_NS) {
            throw new IllegalArgumentException("\"" + text + "\" is less than 100ms");
        }
        return text == null ? otherwise : Durations.parseNs(text);
    }
}

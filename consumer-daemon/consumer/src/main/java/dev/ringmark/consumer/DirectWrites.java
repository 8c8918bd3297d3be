package dev.ringmark.consumer;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.OpenOption;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes a busy recording with O_DIRECT, since allocating page cache costs more than all else that a consumer does. A
 * direct write waits for the disk, so writes go back to the page cache while the rings are filling up.
 */
final class DirectWrites {
    /** A multiple of nearly every disk's block size. On a disk that needs more, the first direct write fails. */
    static final int BLOCK_BYTES = 4096;

    /** A recording is busy after this much within a period, which is 40 MB a second. */
    static final long BUSY_BYTES = 10 << 20;

    static final long PERIOD_NS = TimeUnit.MILLISECONDS.toNanos(250);

    /** Below this, the padding and the wait cost more than they save. */
    private static final int MIN_BYTES = 120 << 10;

    private static final int STAGE_BYTES = (1 << 20) + 2 * BLOCK_BYTES;

    /** Null in a runtime image that has only {@code java.base}. */
    private static final @Nullable OpenOption DIRECT = directOption();

    private final BooleanSupplier behind;
    private final LongSupplier clock;

    /** Guards the fields below. While its holder waits for the disk, other threads write through the page cache. */
    private final ReentrantLock lock = new ReentrantLock();

    private @Nullable ByteBuffer stage;
    private long periodStartNs;
    private long periodBytes;
    private boolean busy;
    private boolean refused;

    DirectWrites(BooleanSupplier behind, LongSupplier clock) {
        this.behind = behind;
        this.clock = clock;
        periodStartNs = clock.getAsLong();
    }

    /** Counts a batch, and says whether it should end on a block boundary and go through {@link #append}. */
    boolean wants(long bytes) {
        if (!lock.tryLock()) {
            return false;
        }
        try {
            long nowNs = clock.getAsLong();
            if (nowNs - periodStartNs >= PERIOD_NS) {
                busy = periodBytes >= BUSY_BYTES && nowNs - periodStartNs < 2 * PERIOD_NS;
                periodStartNs = nowNs;
                periodBytes = 0;
            }
            periodBytes += bytes;
            return busy && !refused && DIRECT != null && bytes >= MIN_BYTES && !behind.getAsBoolean();
        } finally {
            lock.unlock();
        }
    }

    /** As {@link StreamFile#append}, for parts that end on a block boundary. */
    long append(StreamFile file, ByteBuffer... parts) throws IOException {
        if (DIRECT == null || file.bytesToBlockEnd(0) != 0 || !lock.tryLock()) {
            return file.append(parts);
        }
        try {
            return file.append(DIRECT, staged(parts));
        } catch (IOException | UnsupportedOperationException | OutOfMemoryError e) {
            // Retries through the page cache. If the disk is at fault rather than O_DIRECT, this throws too.
            long appended = file.append(parts);
            refused = !(e instanceof ClosedByInterruptException || (e instanceof OutOfMemoryError && stage != null));
            return appended;
        } finally {
            lock.unlock();
        }
    }

    /** Copies the parts into one block-aligned buffer, as O_DIRECT requires. */
    private ByteBuffer staged(ByteBuffer... parts) {
        if (stage == null) {
            stage = ByteBuffer.allocateDirect(STAGE_BYTES + BLOCK_BYTES).alignedSlice(BLOCK_BYTES);
        }
        stage.clear();
        for (ByteBuffer part : parts) {
            stage.put(part.duplicate());
        }
        return stage.flip();
    }

    private static @Nullable OpenOption directOption() {
        try {
            return (OpenOption) Class.forName("com.sun.nio.file.ExtendedOpenOption")
                    .getField("DIRECT")
                    .get(null);
        } catch (ReflectiveOperationException absent) {
            return null;
        }
    }
}

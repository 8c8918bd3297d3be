package dev.ringmark.consumer;

import dev.ringmark.consumer.output.Retention;
import dev.ringmark.ring.RingFile;
import dev.ringmark.rundir.RecordingFiles;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Decides when a trace gets a new chunk. For one thread at a time. */
final class RotationSchedule {
    /** Each rotation requests a state dump, so a dump that fills a chunk would otherwise cause endless rotations. */
    private static final int MAX_QUICK_DUMPS = 3;

    private static final long AFTER_DUMP_NS = TimeUnit.SECONDS.toNanos(1);

    private final RingFile rings;
    private final long periodNs;
    private final @Nullable Retention retention;
    private long startedNs = System.nanoTime();
    private long dumpingNs = startedNs - AFTER_DUMP_NS;
    private long quickRotations;
    private long excessesSeen;
    private long request;
    private volatile long takenRequest = -1;
    private @Nullable FlushWait flush;

    RotationSchedule(RecordingFiles recording, @Nullable Retention retention) {
        rings = recording.rings();
        periodNs = recording.info().options().storage().rotateNs();
        this.retention = retention;
    }

    /** Whether a rotation was requested, and the service has had time to commit the events from before the request. */
    boolean isRequested() {
        if (flush == null && hasNewRequest()) {
            request = rings.rotations().latest();
            flush = new FlushWait(rings);
        }
        return flush != null && flush.isOver();
    }

    /** For any thread. */
    boolean hasNewRequest() {
        return rings.rotations().isPending() && rings.rotations().latest() != takenRequest;
    }

    /** Returns the request that {@link #isRequested} meant, for the caller to serve or fail. */
    long takeRequest() {
        flush = null;
        takenRequest = request;
        return request;
    }

    boolean isDue(ChunkSequence chunks) {
        if (rings.stateDumps().isPending()) {
            dumpingNs = System.nanoTime();
        }
        if (chunks.isEmpty()) {
            startedNs = System.nanoTime();
            excessesSeen = excesses();
            return false;
        }
        return chunks.isFull() || System.nanoTime() - startedNs >= periodNs || excesses() != excessesSeen;
    }

    void rotated(boolean requested) {
        long nowNs = System.nanoTime();
        boolean mayBeDumpsDoing = !requested && nowNs - startedNs < periodNs && nowNs - dumpingNs < AFTER_DUMP_NS;
        quickRotations = mayBeDumpsDoing ? quickRotations + 1 : 0;
        if (quickRotations <= MAX_QUICK_DUMPS) {
            dumpingNs = nowNs;
            rings.stateDumps().request();
        }
        startedNs = nowNs;
        excessesSeen = excesses();
    }

    private long excesses() {
        return retention == null ? 0 : retention.excesses();
    }
}

package dev.ringmark.consumer;

import dev.ringmark.consumer.output.Retention;
import dev.ringmark.consumer.output.Spool;
import dev.ringmark.ring.RingFile;
import dev.ringmark.rundir.RecordingFiles;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Decides when a trace gets a new chunk. For one thread at a time. */
final class RotationSchedule {
    /** Each rotation requests a state dump, so a dump that fills a chunk would otherwise cause endless rotations. */
    private static final int MAX_QUICK_DUMPS = 3;

    private static final long AFTER_DUMP_NS = TimeUnit.SECONDS.toNanos(1);

    private static final long RELAY_LOOK_NS = TimeUnit.MILLISECONDS.toNanos(100);

    private final RingFile rings;
    private final Path trace;
    private final long periodNs;
    private final @Nullable Retention retention;
    private long startedNs = System.nanoTime();
    private long dumpingNs = startedNs - AFTER_DUMP_NS;
    private long quickRotations;
    private long excessesSeen;
    private long request;
    private volatile long takenRequest = -1;
    private @Nullable FlushWait flush;

    /** In a spool: the open chunk's first part, and its size once it had its state dump. */
    private int firstPart;

    private long bytesWithDump;
    private long relayLookedNs = startedNs;
    private boolean isWantedByRelay;

    RotationSchedule(RecordingFiles recording, Path trace, @Nullable Retention retention) {
        this.trace = trace;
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
        return chunks.isFull()
                || System.nanoTime() - startedNs >= periodNs
                || excesses() != excessesSeen
                || isWantedByRelay(chunks);
    }

    void rotated(boolean requested, int number) {
        firstPart = number;
        bytesWithDump = 0;
        isWantedByRelay = false;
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

    /** Only once the chunk has more than its state dump, or a dump that fills the relay's chunk would never end. */
    private boolean isWantedByRelay(ChunkSequence chunks) {
        long nowNs = System.nanoTime();
        if (nowNs - dumpingNs < AFTER_DUMP_NS) {
            bytesWithDump = chunks.streamBytes();
        } else if (chunks.isSpooled()
                && chunks.streamBytes() > bytesWithDump
                && nowNs - relayLookedNs >= RELAY_LOOK_NS) {
            relayLookedNs = nowNs;
            isWantedByRelay = Spool.isChunkWanted(trace, firstPart);
        }
        return isWantedByRelay;
    }

    private long excesses() {
        return retention == null ? 0 : retention.excesses();
    }
}

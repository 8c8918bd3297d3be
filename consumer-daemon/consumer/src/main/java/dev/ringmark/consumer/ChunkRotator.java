package dev.ringmark.consumer;

import dev.ringmark.ring.RingFile;
import java.io.IOException;
import java.util.concurrent.locks.StampedLock;

/**
 * Ends the open chunk when it is due, was asked for, or was tampered with. For one thread at a time, except
 * {@link #isPending}.
 */
final class ChunkRotator {
    private final RingFile rings;
    private final ChunkSequence chunks;
    private final RingDrainers drainers;
    private final RotationSchedule schedule;
    private final Syncer syncer;
    private final Runnable afterwards;
    private volatile boolean pending;

    ChunkRotator(
            RingFile rings,
            ChunkSequence chunks,
            RingDrainers drainers,
            RotationSchedule schedule,
            Syncer syncer,
            Runnable afterwards) {
        this.rings = rings;
        this.chunks = chunks;
        this.drainers = drainers;
        this.schedule = schedule;
        this.syncer = syncer;
        this.afterwards = afterwards;
    }

    /** Whether a rotation is waiting for the drain threads, which must then start no new pass. */
    boolean isPending() {
        return pending;
    }

    boolean hasWork() {
        return pending || schedule.hasNewRequest();
    }

    /** Only tries the write lock of {@code passes}. If that fails, the rotation stays pending. */
    void rotateIfDue(StampedLock passes) throws IOException {
        boolean requested = schedule.isRequested();
        boolean wholeChunk = requested || chunks.wasChangedExternally() || schedule.isDue(chunks);
        pending = wholeChunk || chunks.isPartDue();
        long exclusive = pending ? passes.tryWriteLock() : 0;
        if (exclusive == 0) {
            return;
        }
        long request = requested ? schedule.takeRequest() : 0;
        boolean isDone = false;
        try {
            if (requested) {
                rotateIfChangedExternally();
                drainers.drainCommitted();
            }
            if (wholeChunk) {
                chunks.rotate();
                schedule.rotated(requested, chunks.ctf().number());
            } else {
                chunks.cut();
            }
            if (requested) {
                syncer.acknowledgeLater(request);
            }
            isDone = true;
        } finally {
            pending = false;
            passes.unlockWrite(exclusive);
            if (requested && !isDone) {
                rings.publishFailedRotation(request);
            }
            afterwards.run();
        }
    }

    /** Starts a new chunk if somebody has deleted or changed files of the open one. No pass may be running. */
    void rotateIfChangedExternally() throws IOException {
        if (chunks.inspect()) {
            chunks.rotate();
        }
    }
}

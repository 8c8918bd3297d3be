package dev.ringmark.consumer;

import dev.ringmark.ring.RingFile;
import dev.ringmark.rundir.RecordingFiles;
import org.jspecify.annotations.Nullable;

/** Decides when a trace gets a new chunk. For one thread at a time. */
final class RotationSchedule {
    private final RingFile rings;
    private final long periodNs;
    private final @Nullable Retention retention;
    private long startedNs = System.nanoTime();
    private long excessesSeen;
    private long request;
    private @Nullable FlushWait flush;

    RotationSchedule(RecordingFiles recording, @Nullable Retention retention) {
        rings = recording.rings();
        periodNs = recording.info().options().storage().rotateNs();
        this.retention = retention;
    }

    /** Whether a command waits, and the events from before it can all be put in the old chunk. */
    boolean isRequested() {
        if (flush == null && rings.rotations().isPending()) {
            request = rings.rotations().latest();
            flush = new FlushWait(rings);
        }
        return flush != null && flush.isOver();
    }

    boolean isDue(Chunks chunks) {
        if (chunks.isEmpty()) {
            startedNs = System.nanoTime();
            excessesSeen = excesses();
            return false;
        }
        return chunks.room() <= 0 || System.nanoTime() - startedNs >= periodNs || excesses() != excessesSeen;
    }

    void rotated(boolean requested) {
        startedNs = System.nanoTime();
        excessesSeen = excesses();
        rings.stateDumps().request();
        if (requested) {
            rings.rotations().serve(request);
            flush = null;
        }
    }

    private long excesses() {
        return retention == null ? 0 : retention.excesses();
    }
}

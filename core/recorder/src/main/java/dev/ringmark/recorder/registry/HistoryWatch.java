package dev.ringmark.recorder.registry;

import dev.ringmark.format.LossCause;
import dev.ringmark.ring.KeptHistory;
import dev.ringmark.ring.RingFile;
import dev.ringmark.ring.WhenFull;
import java.util.concurrent.TimeUnit;

/** Notices when earlier events no longer reach a reader: by a new chunk, a loss, or overwriting. Not thread-safe. */
final class HistoryWatch {
    /** Events that are this much older than a rotation may have been in the rings, and so be in the new chunk. */
    private static final long DRAIN_LAG_NS = TimeUnit.SECONDS.toNanos(2);

    private final RingFile rings;
    private final boolean overwrites;
    private KeptHistory sinceBreak = new KeptHistory(Long.MIN_VALUE, Long.MIN_VALUE);
    private long breaks;
    private long lookedNs;

    HistoryWatch(RingFile rings, WhenFull whenFull) {
        this.rings = rings;
        overwrites = whenFull.overwrite();
        lookedNs = rings.startTimeNs();
    }

    KeptHistory look(long nowNs) {
        // The consumer asks for a state dump whenever it starts a chunk.
        long seen = (overwrites ? 0 : rings.stateDumps().latest())
                + rings.losses().total(LossCause.RINGS_FULL)
                + rings.losses().total(LossCause.NOT_WRITTEN);
        if (seen != breaks) {
            breaks = seen;
            sinceBreak = new KeptHistory(nowNs, lookedNs - DRAIN_LAG_NS);
        }
        lookedNs = nowNs;
        if (!overwrites) {
            return sinceBreak;
        }
        KeptHistory inRings = KeptHistory.of(rings);
        return new KeptHistory(Math.max(inRings.allAfterNs(), sinceBreak.allAfterNs()), inRings.noneBeforeNs());
    }
}

package dev.ringmark.consumer;

import dev.ringmark.ring.RingFile;
import java.util.concurrent.TimeUnit;

/** Tells when a service has committed the packets that were open when this was created, or the wait has timed out. */
public final class FlushWait {
    /** One tick marks a packet as idle, the next commits it, and the third shows that the commit is done. */
    private static final int TICKS = 3;

    private static final long LIMIT_NS = TimeUnit.SECONDS.toNanos(1);

    private final RingFile rings;
    private final long startNs = System.nanoTime();
    private long heartbeatNs;
    private int ticks;

    public FlushWait(RingFile rings) {
        this.rings = rings;
        heartbeatNs = rings.heartbeatNs();
    }

    /** Poll it more often than the service ticks. */
    public boolean isOver() {
        long latestNs = rings.heartbeatNs();
        ticks += latestNs == heartbeatNs ? 0 : 1;
        heartbeatNs = latestNs;
        return ticks >= TICKS || System.nanoTime() - startNs > LIMIT_NS;
    }
}

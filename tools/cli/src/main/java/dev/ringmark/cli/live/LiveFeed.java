package dev.ringmark.cli.live;

import dev.ringmark.consumer.Summary;
import dev.ringmark.daemon.record.ScratchRecording;
import dev.ringmark.decoder.Damage;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.TraceException;
import dev.ringmark.decoder.TraceFollower;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Events as they happen: those of a scratch recording, or of directories that something else writes. */
final class LiveFeed implements AutoCloseable {
    /**
     * A service hands a packet over within 100 ms, and it is on disk 10 ms later. Events wait this long for earlier
     * ones in other rings, which leaves room for a poll and some jitter within a latency of a quarter of a second.
     */
    private static final Duration HOLD_BACK = Duration.ofMillis(140);

    private static final Duration POLL_PERIOD = Duration.ofMillis(20);

    /** The clock and the directories are checked between batches. */
    private static final int BATCH_EVENTS = 16_384;

    /** How long the reading may go on after Ctrl-C. */
    private static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(1);

    /** Takes at most that many events from the cursor, and returns how many. */
    interface Reader {
        long readUpTo(long maxEvents) throws IOException;
    }

    private final long originNs = Duration.between(Instant.EPOCH, Instant.now()).toNanos() - System.nanoTime();
    private final TraceFollower follower;
    private final @Nullable ScratchRecording recording;
    private final long durationNs;
    private final long startNs;
    private long releasedNs;
    private long events;
    private boolean idle;
    private boolean complete;
    private volatile boolean interrupted;

    /** A recording ends by itself after that duration. */
    LiveFeed(List<Path> directories, @Nullable ScratchRecording recording, long durationNs, Consumer<Damage> damage)
            throws TraceException {
        this.recording = recording;
        this.durationNs = durationNs;
        follower = TraceFollower.open(directories, this::nowNs, damage);
        startNs = nowNs();
        releasedNs = startNs;
    }

    EventCursor cursor() {
        return follower.cursor();
    }

    /** Waits briefly if no events were left, then lets the reader take a batch. Returns false after the last batch. */
    boolean step(Reader reader) throws IOException {
        if (idle) {
            LockSupport.parkNanos(POLL_PERIOD.toNanos());
        }
        if (!complete) {
            long nowNs = nowNs();
            complete = recording == null ? interrupted || nowNs - startNs >= durationNs : recording.isFinished();
            releasedNs = Math.max(releasedNs, complete ? nowNs : nowNs - HOLD_BACK.toNanos());
            follower.poll(complete ? Long.MAX_VALUE : nowNs - HOLD_BACK.toNanos());
        }
        long read = reader.readUpTo(BATCH_EVENTS);
        events += read;
        idle = read < BATCH_EVENTS;
        return !complete || !(idle || (interrupted && nowNs() - releasedNs > DRAIN_TIMEOUT.toNanos()));
    }

    /** The time up to which events have been released to the reader, in nanoseconds since 1970. */
    long releasedNs() {
        return releasedNs;
    }

    long missedPackets() {
        return follower.missedPackets();
    }

    /** How many were recorded but not read. That is known only at the end of a scratch recording, and otherwise 0. */
    long missedEvents() {
        return recording == null || !complete
                ? 0
                : recording.summaries().stream().mapToLong(Summary::events).sum() - events;
    }

    /** Ends the feed soon. Safe to call from any thread. */
    void interrupt() {
        interrupted = true;
        if (recording != null) {
            recording.stop();
        }
    }

    @Override
    public void close() {
        follower.close();
    }

    /** Unlike the wall clock it never steps, and so keeps pace with the times in traces. */
    private long nowNs() {
        return originNs + System.nanoTime();
    }
}

package dev.ringmark.ring;

import dev.ringmark.format.LossCause;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The writers' side of one recording's rings. A writer tries the ring that it used last, then each other ring once, and
 * then counts a loss, unless the recording overwrites or blocks. Only if it blocks does a writer ever wait.
 */
public final class RingSet {
    /** Threads whose ids collide here share a seat, which costs them only speed. */
    private static final int SEATS = 1024;

    /** Long enough for a writer that is merely descheduled; one that is suspended is left behind. */
    private static final long CLOSE_WAIT_NS = TimeUnit.MILLISECONDS.toNanos(250);

    /** Each fails only if another writer takes the same ring at that moment. */
    private static final int OVERWRITE_ATTEMPTS = 8;

    private static final long BLOCK_POLL_NS = TimeUnit.MICROSECONDS.toNanos(200);
    private static final int EVENT_BYTES_BITS = 20;

    private final RingFile file;
    private final WhenFull whenFull;
    private final Clock clock;
    private final RingWriter[] rings;
    private final Seat[] seats = new Seat[SEATS];
    private final int homeRings;
    private final AtomicInteger homesGiven = new AtomicInteger();

    /** The drain count at which no ring had room, above the size that was wanted. It keeps losing cheap. */
    private volatile long exhaustion = -1;

    /** The drain count at which a writer waited in vain. A consumer that is gone costs a thread one wait. */
    private volatile long stalledAt = -1;

    private volatile boolean closed;

    /** What a thread remembers between events, without memory that grows with the number of threads. */
    private static final class Seat extends CacheLinePadding {
        @Nullable
        RingWriter ring;

        @Nullable
        RingWriter home;

        /** Each event is stamped later than this, so that a coarse clock cannot reorder a thread across rings. */
        long lastTimeNs = -1;
    }

    public RingSet(RingFile file, RingChoice choice, Clock clock) {
        this(file, choice, WhenFull.DISCARD, clock);
    }

    public RingSet(RingFile file, RingChoice choice, WhenFull whenFull, Clock clock) {
        this.file = file;
        this.whenFull = whenFull;
        this.clock = clock;
        rings = new RingWriter[file.plan().rings()];
        for (int i = 0; i < rings.length; i++) {
            rings[i] = new RingWriter(i, file, clock);
        }
        for (int i = 0; i < SEATS; i++) {
            seats[i] = new Seat();
        }
        int cores = Runtime.getRuntime().availableProcessors();
        homeRings = choice == RingChoice.PER_CORE ? Math.min(cores, rings.length) : rings.length;
    }

    /**
     * Takes a ring and begins an event in it. If this throws, no ring is held and nothing was counted.
     *
     * @param fieldBytes the most that the fields will take
     * @return null if the event was counted as lost, or the recording has stopped
     */
    public @Nullable RingWriter claim(int eventId, int fieldBytes) {
        return claim(clock.nowNs(), eventId, fieldBytes);
    }

    /** The same, for a caller that has just read the clock. */
    public @Nullable RingWriter claim(long nowNs, int eventId, int fieldBytes) {
        Thread thread = Thread.currentThread();
        Seat seat = seats[(int) thread.getId() & (SEATS - 1)];
        RingWriter ring = seat.ring;
        if (ring != null && ring.tryTake() && beginOrRelease(ring, false, seat, thread, eventId, fieldBytes, nowNs)) {
            return ring;
        }
        return claimAnother(seat, thread, eventId, fieldBytes, nowNs);
    }

    /**
     * Takes a ring for {@link RingWriter#append} in the commonest case: the event follows this thread's previous one in an
     * open packet. Otherwise it returns null and counts nothing. It calls no rare path, so it compiles small.
     */
    public @Nullable RingWriter claimNext(int eventBytes) {
        Thread thread = Thread.currentThread();
        long threadId = thread.getId();
        Seat seat = seats[(int) threadId & (SEATS - 1)];
        RingWriter ring = seat.ring;
        if (ring == null || !ring.wasLastUsedBy(threadId)) {
            return null;
        }
        long nowNs = clock.nowNs();
        if (nowNs <= seat.lastTimeNs || !ring.tryTake()) {
            return null;
        }
        try {
            if (ring.reserveNext(eventBytes, nowNs, threadId, thread.getName())) {
                seat.lastTimeNs = nowNs;
                return ring;
            }
            ring.release();
            return null;
        } catch (Throwable failure) {
            ring.state = RingWriter.ABANDONED;
            throw failure;
        }
    }

    public long nowNs() {
        return clock.nowNs();
    }

    public RingFile file() {
        return file;
    }

    public void countLoss(LossCause cause) {
        countLoss(cause, clock.nowNs());
    }

    /** Hands idle packets to the consumer and sends displaced threads home. Never at once with {@link #close}. */
    public void flush() {
        file.publishHeartbeat(clock.nowNs());
        if (whenFull.overwrite()) {
            // Snapshots read open packets, and a thread that went home would overwrite out of turn.
            return;
        }
        for (RingWriter ring : rings) {
            ring.flushIfIdle();
        }
        for (Seat seat : seats) {
            RingWriter home = seat.home;
            if (home != null && !home.equals(seat.ring)) {
                seat.ring = home;
            }
        }
    }

    /** Takes every ring for good, and tells the consumer that open packets are now its to read. */
    public void close() {
        closed = true;
        long deadlineNs = System.nanoTime() + CLOSE_WAIT_NS;
        boolean withWriter = false;
        for (RingWriter ring : rings) {
            withWriter |= !takeBy(ring, deadlineNs);
        }
        file.publishClosed(withWriter);
    }

    private static boolean takeBy(RingWriter ring, long deadlineNs) {
        while (!ring.tryTakeOrRepair()) {
            if (System.nanoTime() - deadlineNs > 0) {
                return false;
            }
            LockSupport.parkNanos(50_000);
        }
        return true;
    }

    private static boolean beginOrRelease(
            RingWriter ring, boolean newLap, Seat seat, Thread thread, int eventId, int fieldBytes, long nowNs) {
        try {
            if (newLap) {
                ring.allowLap();
            }
            long earliestNs = nowNs > seat.lastTimeNs ? nowNs : seat.lastTimeNs + 1;
            long timeNs = ring.begin(eventId, fieldBytes, earliestNs, thread.getId(), thread.getName());
            if (timeNs < 0) {
                ring.release();
                return false;
            }
            seat.lastTimeNs = timeNs;
            return true;
        } catch (Throwable failure) {
            ring.state = RingWriter.ABANDONED;
            throw failure;
        }
    }

    private @Nullable RingWriter claimAnother(Seat seat, Thread thread, int eventId, int fieldBytes, long nowNs) {
        if (closed) {
            return null;
        }
        int eventBytes = RingWriter.maxEventBytes(fieldBytes, thread.getName());
        if (eventBytes > rings[0].packetRoom()) {
            countLoss(LossCause.TOO_LARGE, nowNs);
            return null;
        }
        RingWriter ring = findRoom(seat, thread, eventId, fieldBytes, nowNs);
        if (ring == null && whenFull.overwrite()) {
            ring = overwriteOldest(seat, thread, eventId, fieldBytes, nowNs);
        } else if (ring == null && whenFull.blockNs() > 0) {
            ring = awaitRoom(seat, thread, eventId, fieldBytes, nowNs);
        }
        if (ring == null) {
            countLoss(LossCause.RINGS_FULL, nowNs);
        }
        return ring;
    }

    /** Overwrites ring by ring, oldest first, so that one busy thread has the use of all the memory. */
    private @Nullable RingWriter overwriteOldest(Seat seat, Thread thread, int eventId, int fieldBytes, long nowNs) {
        int eventBytes = RingWriter.maxEventBytes(fieldBytes, thread.getName());
        for (int attempt = 0; attempt < OVERWRITE_ATTEMPTS; attempt++) {
            RingWriter oldest = null;
            for (RingWriter ring : rings) {
                if ((oldest == null || ring.lastOpenedNs() < oldest.lastOpenedNs()) && ring.couldTake(eventBytes)) {
                    oldest = ring;
                }
            }
            if (oldest != null
                    && oldest.tryTakeOrRepair()
                    && beginOrRelease(oldest, true, seat, thread, eventId, fieldBytes, nowNs)) {
                seat.ring = oldest;
                return oldest;
            }
        }
        return null;
    }

    private @Nullable RingWriter awaitRoom(Seat seat, Thread thread, int eventId, int fieldBytes, long startNs) {
        long drainCount = file.drainCount();
        for (long nowNs = startNs; !closed && file.drainCount() != stalledAt; ) {
            if (nowNs - startNs >= whenFull.blockNs()) {
                stalledAt = drainCount;
                return null;
            }
            LockSupport.parkNanos(BLOCK_POLL_NS);
            nowNs = clock.nowNs();
            RingWriter ring = findRoom(seat, thread, eventId, fieldBytes, nowNs);
            if (ring != null) {
                return ring;
            }
        }
        return null;
    }

    private @Nullable RingWriter findRoom(Seat seat, Thread thread, int eventId, int fieldBytes, long nowNs) {
        int eventBytes = RingWriter.maxEventBytes(fieldBytes, thread.getName());
        long drainCount = file.drainCount();
        long known = exhaustion;
        if (known >>> EVENT_BYTES_BITS == drainCount && (known & ((1 << EVENT_BYTES_BITS) - 1)) <= eventBytes) {
            return null;
        }

        int first = firstChoice(seat).index;
        boolean passedHeldRing = false;
        for (int step = 0; step < rings.length; step++) {
            RingWriter ring = rings[(first + step) % rings.length];
            if (eventBytes > ring.packetRoom() || ring.isKnownFull(eventBytes, drainCount)) {
                continue;
            }
            if (!ring.tryTakeOrRepair()) {
                passedHeldRing = true;
            } else if (beginOrRelease(ring, false, seat, thread, eventId, fieldBytes, nowNs)) {
                seat.ring = ring;
                return ring;
            } else {
                ring.noteFull(drainCount);
            }
        }
        if (!passedHeldRing && !whenFull.overwrite()) {
            exhaustion = (drainCount << EVENT_BYTES_BITS) | eventBytes;
        }
        return null;
    }

    private RingWriter firstChoice(Seat seat) {
        RingWriter ring = seat.ring;
        if (ring == null) {
            ring = rings[Math.floorMod(homesGiven.getAndIncrement(), homeRings)];
            seat.home = ring;
            seat.ring = ring;
        }
        return ring;
    }

    private void countLoss(LossCause cause, long nowNs) {
        if (!closed) {
            file.losses().add(cause, 1, nowNs);
        }
    }
}

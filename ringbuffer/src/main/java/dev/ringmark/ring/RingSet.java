package dev.ringmark.ring;

import dev.ringmark.format.LossCause;
import dev.ringmark.format.PacketHeaders;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The writers' side of one recording's rings. A writer tries the ring that its CPU or thread used last, then the others, and
 * then counts a loss, unless the recording overwrites or blocks. Only if it blocks does a writer ever wait.
 */
public final class RingSet {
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
    private final @Nullable IntSupplier cpus;
    private final Seat[] seats = Seat.table();
    /** By CPU if the rings follow that, and otherwise the threads' seats. */
    private final Seat[] choosers;

    private final ShortCut shortCut;
    private final int homeRings;
    private final AtomicInteger homesGiven = new AtomicInteger();

    /** The drain count at which no ring had room, above the size that was wanted. It keeps losing cheap. */
    private volatile long exhaustion = -1;

    /** The drain count at which a writer waited in vain. A consumer that is gone costs a thread one wait. */
    private volatile long stalledAt = -1;

    private volatile boolean closed;

    /** What a writer may do to a ring that it has taken. */
    private enum Entry {
        /** Only what leaves the CPU of its open packet as it is. */
        OWN,
        /** Join another CPU's packet, which then has none. That is better than a loss, or a slot for each event. */
        SHARED,
        /** Overwrite it. */
        LAP
    }

    public RingSet(RingFile file, RingChoice choice, Clock clock) {
        this(file, choice, WhenFull.DISCARD, clock, null);
    }

    /** Per-core rings follow the CPU if {@code cpus} tells which one a thread runs on. */
    public RingSet(RingFile file, RingChoice choice, WhenFull whenFull, Clock clock, @Nullable IntSupplier cpus) {
        this.file = file;
        this.whenFull = whenFull;
        this.clock = clock;
        this.cpus = choice == RingChoice.PER_CORE ? cpus : null;
        rings = new RingWriter[file.plan().rings()];
        for (int i = 0; i < rings.length; i++) {
            rings[i] = new RingWriter(i, file, clock);
        }
        choosers = this.cpus == null ? seats : Seat.table();
        shortCut = new ShortCut(seats, clock, this.cpus);
        int cores = Runtime.getRuntime().availableProcessors();
        homeRings = choice == RingChoice.PER_CORE && cpus == null ? Math.min(cores, rings.length) : rings.length;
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
        Seat seat = Seat.of(seats, thread.getId());
        int cpu = cpu();
        RingWriter ring = chooser(seat, cpu).ring;
        if (ring != null
                && ring.tryTake()
                && beginOrRelease(ring, Entry.OWN, seat, thread, cpu, eventId, fieldBytes, nowNs)) {
            return ring;
        }
        return closed ? null : claimAnother(seat, thread, cpu, eventId, fieldBytes, nowNs);
    }

    /** Writers like these for other rings, except that they never block. */
    public RingSet sameOver(RingFile other) {
        WhenFull policy = whenFull.overwrite() ? WhenFull.OVERWRITE : WhenFull.DISCARD;
        return new RingSet(other, RingChoice.PER_CORE, policy, clock, cpus);
    }

    public ShortCut shortCut() {
        return shortCut;
    }

    /** About how many events have been written: those in each ring's newest packet are left out. */
    public long events() {
        long events = 0;
        for (RingWriter ring : rings) {
            events += ring.earlierEvents();
        }
        return events;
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
        for (Seat seat : choosers) {
            seat.goHome();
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

    private boolean beginOrRelease(
            RingWriter ring, Entry entry, Seat seat, Thread thread, int cpu, int eventId, int fieldBytes, long nowNs) {
        try {
            String name = thread.getName();
            boolean suits = ring.suits(cpu, RingWriter.maxEventBytes(fieldBytes, name));
            if (entry == Entry.LAP) {
                ring.allowLap();
                // With fewer rings than CPUs, they would take turns at dropping a packet for each event.
                if (!suits && homesGiven.get() < rings.length) {
                    ring.endPacket();
                }
            }
            long earliestNs = nowNs > seat.lastTimeNs ? nowNs : seat.lastTimeNs + 1;
            long timeNs = suits || entry != Entry.OWN
                    ? ring.begin(eventId, fieldBytes, earliestNs, thread.getId(), name, cpu)
                    : -1;
            if (timeNs < 0) {
                ring.release();
                return false;
            }
            seat.lastTimeNs = timeNs;
            if (!ring.equals(seat.ring)) {
                seat.ring = ring;
            }
            return true;
        } catch (Throwable failure) {
            ring.state = RingWriter.ABANDONED;
            throw failure;
        }
    }

    private @Nullable RingWriter claimAnother(
            Seat seat, Thread thread, int cpu, int eventId, int fieldBytes, long nowNs) {
        if (RingWriter.maxEventBytes(fieldBytes, thread.getName()) > rings[0].packetRoom()) {
            countLoss(LossCause.TOO_LARGE, nowNs);
            return null;
        }
        RingWriter ring = findRoom(seat, thread, cpu, eventId, fieldBytes, nowNs);
        if (ring == null && whenFull.overwrite()) {
            ring = overwriteOldest(seat, thread, cpu, eventId, fieldBytes, nowNs);
        } else if (ring == null && whenFull.blockNs() > 0) {
            ring = awaitRoom(seat, thread, eventId, fieldBytes, nowNs);
        }
        if (ring == null) {
            countLoss(LossCause.RINGS_FULL, nowNs);
        }
        return ring;
    }

    /** Overwrites ring by ring, oldest first, so that one busy thread has the use of all the memory. */
    private @Nullable RingWriter overwriteOldest(
            Seat seat, Thread thread, int cpu, int eventId, int fieldBytes, long nowNs) {
        int eventBytes = RingWriter.maxEventBytes(fieldBytes, thread.getName());
        Seat chooser = chooser(seat, cpu);
        for (int attempt = 0; attempt < OVERWRITE_ATTEMPTS; attempt++) {
            RingWriter oldest = null;
            for (RingWriter ring : rings) {
                if ((oldest == null || ring.lastOpenedNs() < oldest.lastOpenedNs()) && ring.couldTake(eventBytes)) {
                    oldest = ring;
                }
            }
            if (oldest != null
                    && oldest.tryTakeOrRepair()
                    && beginOrRelease(oldest, Entry.LAP, seat, thread, cpu, eventId, fieldBytes, nowNs)) {
                chooser.ring = oldest;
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
            RingWriter ring = findRoom(seat, thread, cpu(), eventId, fieldBytes, nowNs);
            if (ring != null) {
                return ring;
            }
        }
        return null;
    }

    /** Goes round once for a ring that is no other CPU's, and if need be once more for any. */
    private @Nullable RingWriter findRoom(Seat seat, Thread thread, int cpu, int eventId, int fieldBytes, long nowNs) {
        int eventBytes = RingWriter.maxEventBytes(fieldBytes, thread.getName());
        long drainCount = file.drainCount();
        long known = exhaustion;
        if (known >>> EVENT_BYTES_BITS == drainCount && (known & ((1 << EVENT_BYTES_BITS) - 1)) <= eventBytes) {
            return null;
        }

        Seat chooser = chooser(seat, cpu);
        int index = firstChoice(chooser).index;
        int ownSteps = cpus == null ? 0 : rings.length;
        int steps = cpus == null || whenFull.overwrite() ? rings.length : 2 * rings.length;
        boolean passedHeldRing = false;
        for (int step = 0; step < steps; step++, index = index + 1 == rings.length ? 0 : index + 1) {
            RingWriter ring = rings[index];
            Entry entry = step < ownSteps ? Entry.OWN : Entry.SHARED;
            if (ring.isKnownFull(eventBytes, drainCount)
                    || eventBytes > ring.packetRoom()
                    || (entry == Entry.OWN && !ring.suits(cpu, eventBytes))) {
                continue;
            }
            if (!ring.tryTakeOrRepair()) {
                passedHeldRing = true;
            } else if (beginOrRelease(ring, entry, seat, thread, cpu, eventId, fieldBytes, nowNs)) {
                chooser.ring = ring;
                return ring;
            } else if (entry == Entry.SHARED || ring.suits(cpu, eventBytes)) {
                ring.noteFull(drainCount);
            }
        }
        if (!passedHeldRing && !whenFull.overwrite()) {
            exhaustion = (drainCount << EVENT_BYTES_BITS) | eventBytes;
        }
        return null;
    }

    private int cpu() {
        return cpus == null ? PacketHeaders.UNKNOWN_CPU : cpus.getAsInt();
    }

    /** The seat that says which ring to try first: the CPU's, or else the thread's own. */
    private Seat chooser(Seat seat, int cpu) {
        return cpu < 0 ? seat : Seat.of(choosers, cpu);
    }

    /**
     * From a ring that is full a writer starts over at home, or it would march on to the small rings while the consumer
     * frees large ones. Homes are dealt out on demand, so the CPUs in use get the large rings whatever their numbers.
     */
    private RingWriter firstChoice(Seat chooser) {
        RingWriter ring = chooser.ring;
        RingWriter home = chooser.home;
        if (ring == null || home == null) {
            home = rings[Math.floorMod(homesGiven.getAndIncrement(), homeRings)];
            chooser.home = home;
            chooser.ring = home;
            return home;
        }
        return whenFull.overwrite() || !ring.isFree() ? ring : home;
    }

    private void countLoss(LossCause cause, long nowNs) {
        if (!closed) {
            file.losses().add(cause, 1, nowNs);
        }
    }
}

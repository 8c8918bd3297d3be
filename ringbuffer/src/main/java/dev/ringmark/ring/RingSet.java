package dev.ringmark.ring;

import dev.ringmark.format.LossCause;
import dev.ringmark.format.PacketHeaders;
import dev.ringmark.os.Parking;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The writers' side of one recording's rings, and the slow path for claiming one. A writer tries the ring that its CPU
 * or thread used last, then the others. If none has room it counts a loss, unless the recording overwrites or blocks.
 * Blocking is the only back-pressure: otherwise a writer never waits.
 */
public final class RingSet {
    /** Long enough for a descheduled writer to release its ring. A suspended one is not waited for. */
    private static final long CLOSE_WAIT_NS = TimeUnit.MILLISECONDS.toNanos(250);

    /** An attempt fails only if another writer takes the same ring at that moment. */
    private static final int OVERWRITE_ATTEMPTS = 8;

    private static final long BLOCK_POLL_NS = TimeUnit.MICROSECONDS.toNanos(200);
    /** Loaded eagerly, since the first writer to wait may have too little stack left to load a class. */
    static final Class<?> NEEDED_LATER = Parking.class;

    private static final int EVENT_BYTES_BITS = 20;

    private final RingFile file;
    private final WhenFull whenFull;
    private final Clock clock;
    private final RingWriter[] rings;
    private final ThreadSlots slots;
    private final @Nullable ThreadAnnouncer announcer;

    /** The ring that each slot was first assigned, and returns to after using others. */
    private final @Nullable RingWriter[] preferredRings = new RingWriter[ThreadSlots.COUNT];

    private final int preferredRingCount;
    private final AtomicInteger ringsAssigned = new AtomicInteger();

    /** The drain count (high bits) at which no ring had room for an event of this size (low bits). Saves a rescan. */
    private volatile long allFullAt = -1;

    /** The drain count at which a blocked writer timed out. None waits until it changes: the consumer may be dead. */
    private volatile long stalledAt = -1;

    private volatile boolean closed;

    /** What a writer may do to a ring that it has taken. */
    private enum Entry {
        /** Append only if that keeps the open packet's CPU number valid. */
        OWN,
        /** Append even to another CPU's packet, whose CPU becomes unknown. That beats a loss or a packet per event. */
        SHARED,
        /** Overwrite its oldest packets. */
        OVERWRITE
    }

    /** Per-core rings are chosen by CPU if the clock gives CPU numbers, and otherwise by thread. */
    public RingSet(RingFile file, RingChoice choice, WhenFull whenFull, Clock clock) {
        this.file = file;
        this.whenFull = whenFull;
        this.clock = clock;
        boolean byCpu = choice == RingChoice.PER_CORE && clock.cpu(clock.read()) != PacketHeaders.UNKNOWN_CPU;
        slots = ThreadSlots.empty(byCpu);
        announcer = file.plan().kernelRings() == 0 ? null : ThreadAnnouncer.start(file, clock);
        rings = new RingWriter[file.plan().rings() - file.plan().kernelRings()];
        for (int i = 0; i < rings.length; i++) {
            rings[i] = new RingWriter(i, file, clock);
        }
        int cores = Runtime.getRuntime().availableProcessors();
        preferredRingCount = choice == RingChoice.PER_CORE && !byCpu ? Math.min(cores, rings.length) : rings.length;
    }

    /** The fast path, which a writer tries before {@link #claim}. */
    public ThreadSlots slots() {
        return slots;
    }

    /**
     * Takes any ring that has room, and begins an event in it. If this throws, no ring is held and nothing was counted.
     *
     * @param fieldBytes no fewer than the fields will take, and not many more
     * @return null if the event was counted as lost, or the recording has stopped
     */
    public @Nullable RingWriter claim(long nowNs, int cpu, int eventId, int fieldBytes) {
        int usedCpu = slots.byCpu() ? cpu : PacketHeaders.UNKNOWN_CPU;
        RingWriter ring = slots.rings()[slots.indexOf(Thread.currentThread().getId(), usedCpu)];
        if (ring != null && ring.tryTake() && beginOrRelease(ring, Entry.OWN, usedCpu, eventId, fieldBytes, nowNs)) {
            return ring;
        }
        return closed ? null : claimAnother(usedCpu, eventId, fieldBytes, nowNs);
    }

    /** Reads the clock, and tries the fast path and then the slow path. */
    public @Nullable RingWriter claim(int eventId, int fieldBytes) {
        long reading = clock.read();
        long nowNs = clock.timeNs(reading);
        RingWriter ring = slots.tryClaim(nowNs, clock.cpu(reading), eventId, fieldBytes);
        return ring != null ? ring : claim(nowNs, clock.cpu(reading), eventId, fieldBytes);
    }

    public Clock clock() {
        return clock;
    }

    /** Null unless the recording has the kernel's events. */
    public @Nullable ThreadAnnouncer announcer() {
        return announcer;
    }

    public RingFile file() {
        return file;
    }

    public void countLoss(LossCause cause) {
        countLoss(cause, clock.nowNs());
    }

    /** Commits idle packets, and moves writers back to their preferred rings. Must not overlap {@link #close}. */
    public void flush() {
        file.publishHeartbeat(clock.nowNs());
        if (announcer != null) {
            announcer.tick();
        }
        if (whenFull.overwrite()) {
            // Snapshots read open packets anyway, and moving a writer back would not overwrite the oldest first.
            return;
        }
        for (RingWriter ring : rings) {
            ring.flushIfIdle();
        }
        for (int slot = 0; slot < ThreadSlots.COUNT; slot++) {
            RingWriter preferred = preferredRings[slot];
            if (preferred != null && !preferred.equals(slots.rings()[slot])) {
                slots.rings()[slot] = preferred;
            }
        }
    }

    /** Locks every ring permanently, and tells the consumer that it may now read the open packets. */
    public void close() {
        closed = true;
        long deadlineNs = System.nanoTime() + CLOSE_WAIT_NS;
        boolean withWriter = announcer != null && !announcer.closeBy(deadlineNs);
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
            Parking.pause(50_000);
        }
        return true;
    }

    private boolean beginOrRelease(RingWriter ring, Entry entry, int cpu, int eventId, int fieldBytes, long nowNs) {
        try {
            Thread thread = Thread.currentThread();
            int timeIndex = ThreadSlots.timeIndexOf(thread.getId());
            String name = thread.getName();
            boolean keepsPacketCpu = ring.keepsPacketCpu(cpu, EventHeaders.maxEventBytes(fieldBytes, name));
            if (entry == Entry.OVERWRITE) {
                ring.allowOverwriting();
                // Not with fewer rings than CPUs, where CPUs that share a ring would drop a packet for each event.
                if (!keepsPacketCpu && ringsAssigned.get() < rings.length) {
                    ring.endPacket();
                }
            }
            long earliestNs = Math.max(nowNs, slots.lastTimesNs()[timeIndex] + 1);
            long timeNs = keepsPacketCpu || entry != Entry.OWN
                    ? ring.begin(eventId, fieldBytes, earliestNs, thread.getId(), name, cpu)
                    : -1;
            if (timeNs < 0) {
                ring.release();
                return false;
            }
            slots.lastTimesNs()[timeIndex] = timeNs;
            return true;
        } catch (Throwable failure) {
            ring.state = RingWriter.ABANDONED;
            throw failure;
        }
    }

    private @Nullable RingWriter claimAnother(int cpu, int eventId, int fieldBytes, long nowNs) {
        if (EventHeaders.maxEventBytes(fieldBytes, Thread.currentThread().getName()) > rings[0].packetRoom()) {
            countLoss(LossCause.TOO_LARGE, nowNs);
            return null;
        }
        RingWriter ring = findRoom(cpu, eventId, fieldBytes, nowNs);
        if (ring == null && whenFull.overwrite()) {
            ring = overwriteOldest(cpu, eventId, fieldBytes, nowNs);
        } else if (ring == null && whenFull.blockNs() > 0) {
            ring = awaitRoom(eventId, fieldBytes, nowNs);
        }
        if (ring == null) {
            countLoss(LossCause.RINGS_FULL, nowNs);
        }
        return ring;
    }

    /** Overwrites ring by ring, oldest first, so that a single busy thread can use all the memory. */
    private @Nullable RingWriter overwriteOldest(int cpu, int eventId, int fieldBytes, long nowNs) {
        int eventBytes =
                EventHeaders.maxEventBytes(fieldBytes, Thread.currentThread().getName());
        int slot = slots.indexOf(Thread.currentThread().getId(), cpu);
        for (int attempt = 0; attempt < OVERWRITE_ATTEMPTS; attempt++) {
            RingWriter oldest = null;
            for (RingWriter ring : rings) {
                if ((oldest == null || ring.lastOpenedNs() < oldest.lastOpenedNs()) && ring.couldTake(eventBytes)) {
                    oldest = ring;
                }
            }
            if (oldest != null
                    && oldest.tryTakeOrRepair()
                    && beginOrRelease(oldest, Entry.OVERWRITE, cpu, eventId, fieldBytes, nowNs)) {
                slots.rings()[slot] = oldest;
                return oldest;
            }
        }
        return null;
    }

    private @Nullable RingWriter awaitRoom(int eventId, int fieldBytes, long startNs) {
        long drainCount = file.drainCount();
        for (long nowNs = startNs; !closed && file.drainCount() != stalledAt; ) {
            if (nowNs - startNs >= whenFull.blockNs()) {
                stalledAt = drainCount;
                return null;
            }
            Parking.pause(BLOCK_POLL_NS);
            long reading = clock.read();
            nowNs = clock.timeNs(reading);
            RingWriter ring = findRoom(
                    slots.byCpu() ? clock.cpu(reading) : PacketHeaders.UNKNOWN_CPU, eventId, fieldBytes, nowNs);
            if (ring != null) {
                return ring;
            }
        }
        return null;
    }

    /** Scans the rings for one with no open packet of another CPU, and if that fails scans again for any with room. */
    private @Nullable RingWriter findRoom(int cpu, int eventId, int fieldBytes, long nowNs) {
        int eventBytes =
                EventHeaders.maxEventBytes(fieldBytes, Thread.currentThread().getName());
        long drainCount = file.drainCount();
        long known = allFullAt;
        if (known >>> EVENT_BYTES_BITS == drainCount && (known & ((1 << EVENT_BYTES_BITS) - 1)) <= eventBytes) {
            return null;
        }

        int slot = slots.indexOf(Thread.currentThread().getId(), cpu);
        int index = firstChoice(slot).index;
        int ownSteps = slots.byCpu() ? rings.length : 0;
        int steps = !slots.byCpu() || whenFull.overwrite() ? rings.length : 2 * rings.length;
        boolean passedHeldRing = false;
        for (int step = 0; step < steps; step++, index = index + 1 == rings.length ? 0 : index + 1) {
            RingWriter ring = rings[index];
            Entry entry = step < ownSteps ? Entry.OWN : Entry.SHARED;
            if (ring.isKnownFull(eventBytes, drainCount)
                    || eventBytes > ring.packetRoom()
                    || (entry == Entry.OWN && !ring.keepsPacketCpu(cpu, eventBytes))) {
                continue;
            }
            if (!ring.tryTakeOrRepair()) {
                passedHeldRing = true;
            } else if (beginOrRelease(ring, entry, cpu, eventId, fieldBytes, nowNs)) {
                slots.rings()[slot] = ring;
                return ring;
            } else if (entry == Entry.SHARED || ring.keepsPacketCpu(cpu, eventBytes)) {
                ring.noteFull(drainCount);
            }
        }
        if (!passedHeldRing && !whenFull.overwrite()) {
            allFullAt = (drainCount << EVENT_BYTES_BITS) | eventBytes;
        }
        return null;
    }

    /**
     * Where a scan starts. After a full ring it starts at the preferred one, or writers would drift to the small rings
     * while the consumer frees large ones. Preferred rings are assigned on first use, so the CPUs in use get the large
     * rings whatever their numbers.
     */
    private RingWriter firstChoice(int slot) {
        RingWriter ring = slots.rings()[slot];
        RingWriter preferred = preferredRings[slot];
        if (ring == null || preferred == null) {
            preferred = rings[Math.floorMod(ringsAssigned.getAndIncrement(), preferredRingCount)];
            preferredRings[slot] = preferred;
            slots.rings()[slot] = preferred;
            return preferred;
        }
        return whenFull.overwrite() || !ring.isFree() ? ring : preferred;
    }

    private void countLoss(LossCause cause, long nowNs) {
        if (!closed) {
            file.losses().add(cause, 1, nowNs);
        }
    }
}

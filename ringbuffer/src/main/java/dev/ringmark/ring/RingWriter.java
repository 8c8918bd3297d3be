package dev.ringmark.ring;

import dev.ringmark.format.EventLayout;
import dev.ringmark.format.PacketHeaders;
import dev.ringmark.format.TextLayout;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Appends events to one ring, for one thread at a time. {@link ThreadSlots#tryClaim} or {@link RingSet#claim} returns
 * it locked, with the event's header written. The holder writes the fields at {@link #fieldsOffset}, and then calls
 * {@link #publish}.
 */
@SuppressWarnings("ReferenceEquality") // A thread's name is the same object until it is changed.
public final class RingWriter extends RingLock {
    /** How far past the end of its event a holder may write, so that any number can be stored as 8 bytes. */
    public static final int OVERRUN_BYTES = Long.BYTES;

    private static final long NO_THREAD = -1;
    /** A packet with less than this part of its room left counts as full. */
    private static final int FULL_FRACTION = 8;

    private static final long NEVER = -1;
    private static final int UNKNOWN_CPU = PacketHeaders.UNKNOWN_CPU;

    /** Sizes the table of threads whose names the open packet has. A collision only repeats a name. */
    private static final int PACKET_BYTES_PER_THREAD = 256;

    /** An open packet stores an upper bound on its timestamps, not the last one, which saves each event a store. */
    private static final long TIME_BOUND_AHEAD_NS = 10_000_000;

    /** Changes no offset, but proves to the JIT compiler that it is not negative, which saves a check on each store. */
    private static final int OFFSET_MASK = RingPlan.MAX_BYTES - 1;

    /** Among the service's rings, which follow the kernel's in the file. */
    final int index;

    private final RingFile file;
    private final PacketRing packets;
    private final ByteBuffer bytes;

    private final Clock clock;
    private final long[] namedThreads;
    private final @Nullable String[] threadNames;
    private final StringBuilder scratch = new StringBuilder(32);

    private final byte[] asciiScratch = new byte[Utf8.ASCII_SCRATCH_BYTES];

    private int slot;
    private int position;
    /** Zero while no packet is open. */
    private int limit;

    private int fieldsOffset;
    private long progress;
    private long lastTimeNs;
    private long timeBoundNs;
    /** The CPU of all events in the open packet, if they have one. */
    private int packetCpu = UNKNOWN_CPU;

    private long packetsOpened;
    private long packetsOpenedAtLastFlush;
    private long fullAtDrainCount = NEVER;
    private long lastOpenedNs = NEVER;
    private int packetsToOverwrite;

    RingWriter(int index, RingFile file, Clock clock) {
        this.index = index;
        this.clock = clock;
        this.file = file;
        packets = new PacketRing(file.ringMemory(file.plan().kernelRings() + index));
        bytes = packets.bytes();
        namedThreads = new long[packets.packetBytes() / PACKET_BYTES_PER_THREAD];
        threadNames = new String[namedThreads.length];
    }

    /** The ring's memory, little-endian. */
    public ByteBuffer bytes() {
        return bytes;
    }

    public int fieldsOffset() {
        return fieldsOffset & OFFSET_MASK;
    }

    /** The time of the event that the holder has begun. */
    public long eventTimeNs() {
        return lastTimeNs;
    }

    /** A builder that the holder may use to format a number without allocating. */
    public StringBuilder scratch() {
        return scratch;
    }

    /**
     * Makes the event, which ends at {@code endOffset}, part of the packet, and releases the ring. The event now
     * survives this process. If this throws, the event is not published and the ring is still held.
     */
    public void publish(int endOffset) {
        // All loads come before the fence, after which the JIT compiler would have to reload the fields.
        ByteBuffer out = bytes;
        int progressOffset = (slot & OFFSET_MASK) + PacketSlot.PROGRESS_OFFSET;
        long published = progress + PacketSlot.ONE_EVENT + (endOffset - position);
        progress = published;
        position = endOffset;
        // Pairs with RingReader.packetAt. A fence and an aligned store compile to half the code of setRelease.
        VarHandle.releaseFence();
        out.putLong(progressOffset, published);
        try {
            release();
        } catch (Throwable noStack) {
            state = ABANDONED;
        }
    }

    @Override
    void repair() {
        // This object's fields may be ahead of the packet in memory, so no more events go into that packet.
        limit = 0;
        fullAtDrainCount = NEVER;
        commitPacket();
    }

    /** Whether an event from that CPU would keep the open packet's CPU number valid. Only a hint without the lock. */
    boolean keepsPacketCpu(int cpu, int eventBytes) {
        return packetCpu == cpu || packetCpu == UNKNOWN_CPU || position + eventBytes > limit;
    }

    /** Makes the next event open a packet. */
    void endPacket() {
        limit = 0;
    }

    /** The fast path: locks the ring and begins the event, if it fits the open packet with just a compact header. */
    boolean tryBeginNext(int eventId, int fieldBytes, long timeNs, long thread, String threadName, int cpu) {
        if (eventId >= EventLayout.EXTENDED || !tryTake()) {
            return false;
        }
        try {
            int at = position & OFFSET_MASK;
            int spareBytes = limit - at - EventLayout.COMPACT_BYTES - fieldBytes;
            // One branch for three conditions, since each never-taken branch adds an uncommon trap to compiled code.
            boolean fits = (spareBytes | (timeNs - lastTimeNs) | (timeBoundNs - timeNs)) >= 0;
            if (fits && (cpu == packetCpu || packetCpu == UNKNOWN_CPU) && !needsName(thread, threadName)) {
                lastTimeNs = timeNs;
                fieldsOffset = EventHeaders.putCompact(bytes, at, eventId, timeNs, thread);
                return true;
            }
            release();
            return false;
        } catch (Throwable failure) {
            state = ABANDONED;
            throw failure;
        }
    }

    /** Writes a text field, and returns the offset of its end. */
    public int putText(int offset, String text) {
        int start = offset + TextLayout.LENGTH_BYTES;
        int chars = text.length();
        ByteBuffer out = bytes;
        out.putShort(offset, (short) chars);
        if (Utf8.putAscii(out, start, text, asciiScratch)) {
            return start + chars;
        }
        int end = Utf8.put(out, start, text, TextLayout.MAX_BYTES);
        out.putShort(offset, (short) (end - start));
        return end;
    }

    /** Writes an event's header and returns its timestamp, or a negative number if the ring has no room. */
    long begin(int eventId, int fieldBytes, long nowNs, long thread, String threadName, int cpu) {
        long timeNs = nowNs >= lastTimeNs ? nowNs : Math.max(clock.nowNs(), lastTimeNs);
        int eventBytes = EventHeaders.maxEventBytes(fieldBytes, threadName);
        if (position + eventBytes > limit && (eventBytes > packetRoom() || !openPacket(timeNs, cpu))) {
            return NEVER;
        }
        if (cpu != packetCpu) {
            bytes.putInt(slot + PacketSlot.CPU_OFFSET, UNKNOWN_CPU);
            packetCpu = UNKNOWN_CPU;
        }
        boolean withName = needsName(thread, threadName);
        int id = withName ? eventId | EventLayout.WITH_THREAD_NAME : eventId;
        timeBoundNs = timeNs + TIME_BOUND_AHEAD_NS;
        bytes.putLong(slot + PacketSlot.LAST_TIME_OFFSET, timeBoundNs);
        boolean compact = id < EventLayout.EXTENDED && timeNs - lastTimeNs < 1L << EventLayout.COMPACT_TIME_BITS;
        fieldsOffset = compact
                ? EventHeaders.putCompact(bytes, position, id, timeNs, thread)
                : EventHeaders.putExtended(bytes, position, id, timeNs, thread);
        if (withName) {
            putThreadName(thread, threadName);
        }
        lastTimeNs = timeNs;
        return timeNs;
    }

    /** The room in an empty packet. */
    int packetRoom() {
        return packets.packetBytes() - PacketSlot.EVENTS_OFFSET - OVERRUN_BYTES;
    }

    /** Remembers, after a failed {@link #begin}, that no slot is free until the drain count changes. */
    void noteFull(long drainCount) {
        fullAtDrainCount = drainCount;
    }

    /** A racy hint, read without the lock. It touches no ring memory, which may be truncated after a stop. */
    boolean isKnownFull(int eventBytes, long drainCount) {
        return fullAtDrainCount == drainCount && position + eventBytes > limit;
    }

    /**
     * Commits a packet that has stayed open since the previous call, unless the consumer is behind: it could not drain
     * the packet yet, and a trickle of events would fill the ring with near-empty packets. For one thread only.
     */
    void flushIfIdle() {
        long opened = packetsOpened;
        boolean idle = limit != 0 && opened == packetsOpenedAtLastFlush;
        if (opened != packetsOpenedAtLastFlush) {
            packetsOpenedAtLastFlush = opened;
        }
        if ((idle || state == ABANDONED) && tryTakeOrRepair()) {
            if (packets.isCaughtUp()) {
                limit = 0;
                commitPacket();
            }
            release();
        }
    }

    /** A racy hint, read without the lock: all its packets but the newest ended before this time. */
    long lastOpenedNs() {
        return lastOpenedNs;
    }

    /** A racy hint: whether it is unlocked and its packets are large enough. */
    boolean couldTake(int eventBytes) {
        return !isHeld() && eventBytes <= packetRoom();
    }

    /** Lets the next writers overwrite all of its packets but the newest. */
    void allowOverwriting() {
        packetsToOverwrite = packets.maxPackets() - 1;
        fullAtDrainCount = NEVER;
    }

    /** The writer goes on in another ring, and the consumer should get this packet before that ring's. */
    private void commitIfFull() {
        if (limit != 0 && limit - position < packetRoom() / FULL_FRACTION) {
            limit = 0;
            commitPacket();
        }
    }

    private void commitPacket() {
        if (packets.commitOrRollBack(lastTimeNs)) {
            file.countCommit();
        }
    }

    /** Whether the open packet still lacks this thread's current name. An empty name needs no entry. */
    private boolean needsName(long thread, String threadName) {
        int index = (int) thread & (namedThreads.length - 1);
        return namedThreads[index] == thread ? threadNames[index] != threadName : !threadName.isEmpty();
    }

    private void putThreadName(long thread, String threadName) {
        fieldsOffset = EventHeaders.putThreadName(bytes, fieldsOffset, threadName);
        int index = (int) thread & (namedThreads.length - 1);
        namedThreads[index] = thread;
        threadNames[index] = threadName;
    }

    private boolean openPacket(long timeNs, int cpu) {
        if (!packets.hasFreeSlot()) {
            if (packetsToOverwrite == 0) {
                commitIfFull();
                return false;
            }
            packetsToOverwrite--;
            packets.dropOldest();
        }
        file.noteUsed(file.plan().kernelRings() + index);
        limit = 0;
        commitPacket();
        int opened = packets.open(timeNs, cpu);
        if (opened < 0) {
            return false;
        }
        Arrays.fill(namedThreads, NO_THREAD);
        packetsOpened++;
        lastOpenedNs = timeNs;
        slot = opened;
        packetCpu = cpu;
        progress = bytes.getLong(opened + PacketSlot.PROGRESS_OFFSET);
        lastTimeNs = timeNs;
        position = opened + PacketSlot.EVENTS_OFFSET;
        limit = position + packetRoom();
        return true;
    }
}

package dev.ringmark.ring;

import dev.ringmark.format.EventType;
import dev.ringmark.format.Stamping;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The shared memory of one recording: a header, then the rings of its {@link RingPlan}.
 *
 * <pre>
 * offset  field                          written by
 *    0    magic (32)                     service, once
 *    4    layout version (32)            service, once, last: release; raised by the consumer
 *    8    the plan (4 x 32)              service, once
 *   24    state (32)                     service, or a consumer that gives up on it: release
 *   28    has state dumps (32)           service: release
 *   32    catalog bytes (64)             service: release, before any event of the new types
 *   40    start time (64)                service, once
 *   48    heartbeat time (64)            service: release
 *   56    changes of use flags (64)      service: atomic add, after the flag
 *   64    rings used (32)                service: raised atomically, before a ring's first packet
 *   68    {@link Stamping} (32)          service: release, before the first event and when the clock changes
 *   72    flags instants (32)            service, once, before the catalog has a type
 *   76    allows stream links (32)       service, once
 *   80    late events written until (64) service: release, after those events
 *   88    kernel ring's capacity (32)    service, once
 *   96    time suspended (64)            service: release
 *  128    drain count (64)               consumer: release, after it frees room
 *  192    stop request (32)              consumer: release
 *  196    removed (32)                   consumer: release, before it deletes the file and truncates it
 *  200    {@link SharedRequest}s         for a state dump, a rotation and a trigger's snapshot
 *  248    failed rotation (64)           consumer: release; the request that it could not serve
 *  256    commit count (64)              service: atomic add, after it commits a packet
 *  320    kernel ring's commits (64)     consumer: release, after it commits a packet
 *  328    {@link KernelReading} (32)     consumer: release
 *  336    {@link SharedRequest}          for the kernel's events up to now
 *  384    {@link SharedRequest}          for a snapshot, since another instance of the process has had a trigger
 *  400    {@link LastTrigger}            service, before it asks for a trigger's snapshot
 *  512    {@link UseFlags} of instants   service: atomic or, before a type's first instant
 * 2048    {@link LossCounters}
 * 4096    {@link UseFlags} of spans      service: atomic or, before a type's first span
 * 12288   rings
 * </pre>
 */
public final class RingFile {
    /** The version of shared-memory.md. */
    public static final int LAYOUT_VERSION = 1;

    /** The file is never truncated below this, since a late writer may still count a loss. */
    public static final int HEADER_BYTES = 4096 + EventType.MAX_TYPES / Byte.SIZE;

    /** How often a service that records publishes its heartbeat, flushes and looks at its requests. */
    public static final long TICK_NS = TimeUnit.MILLISECONDS.toNanos(50);

    /** In the ring file alone, once a consumer has done what one of release 1.0.0 could not go on from. */
    private static final int NEWER_LAYOUT_VERSION = 2;

    private static final int MAGIC = 0x4B524D52;
    private static final int VERSION_OFFSET = 4;
    private static final int LARGE_RINGS_OFFSET = 8;
    private static final int LARGE_CAPACITY_OFFSET = 12;
    private static final int SMALL_RINGS_OFFSET = 16;
    private static final int SMALL_CAPACITY_OFFSET = 20;
    private static final int STATE_OFFSET = 24;
    private static final int HAS_STATE_DUMPS_OFFSET = 28;
    private static final int CATALOG_BYTES_OFFSET = 32;
    private static final int START_TIME_OFFSET = 40;
    private static final int HEARTBEAT_OFFSET = 48;
    private static final int USE_CHANGES_OFFSET = 56;
    private static final int RINGS_USED_OFFSET = 64;
    private static final int STAMPING_OFFSET = 68;
    private static final int FLAGS_INSTANTS_OFFSET = 72;
    private static final int ALLOWS_STREAM_LINKS_OFFSET = 76;
    private static final int WRITTEN_UNTIL_OFFSET = 80;
    private static final int KERNEL_CAPACITY_OFFSET = 88;
    private static final int SUSPENDED_OFFSET = 96;
    private static final int DRAIN_COUNT_OFFSET = 128;
    private static final int STOP_REQUEST_OFFSET = 192;
    private static final int REMOVED_OFFSET = 196;
    private static final int STATE_DUMPS_OFFSET = 200;
    private static final int ROTATIONS_OFFSET = 216;
    private static final int TRIGGERS_OFFSET = 232;
    private static final int FAILED_ROTATION_OFFSET = 248;
    private static final int COMMIT_COUNT_OFFSET = 256;
    private static final int KERNEL_COMMITS_OFFSET = 320;
    private static final int KERNEL_READING_OFFSET = 328;
    private static final int KERNEL_FLUSHES_OFFSET = 336;
    private static final int SIBLING_TRIGGERS_OFFSET = 384;
    private static final int LAST_TRIGGER_OFFSET = 400;
    private static final int INSTANT_FLAGS_OFFSET = 512;
    private static final int LOSSES_OFFSET = 2048;
    private static final int SPAN_FLAGS_OFFSET = 4096;

    /** A new consumer skips this many drain counts: more than an earlier one's threads can have stored out of order. */
    private static final int DRAINS_IN_FLIGHT = 1 << 20;

    private static final int OPEN = 0;
    private static final int CLOSED = 1;
    private static final int CLOSED_WITH_WRITER = 2;

    private final ByteBuffer memory;
    private final SharedBuffer whole;
    private final SharedBuffer header;
    private final RingPlan plan;
    private final LossCounters losses;
    private final UseFlags instantFlags;
    private final UseFlags spanFlags;
    private final SharedRequest stateDumps;
    private final SharedRequest rotations;
    private final SharedRequest triggers;
    private final SharedRequest siblingTriggers;
    private final LastTrigger lastTrigger;
    private final SharedRequest kernelFlushes;
    private final AtomicLong drains;

    private RingFile(ByteBuffer memory, RingPlan plan) {
        this.memory = memory;
        this.plan = plan;
        whole = new SharedBuffer(memory, 0, memory.capacity());
        header = new SharedBuffer(memory, 0, HEADER_BYTES);
        losses = new LossCounters(new SharedBuffer(memory, LOSSES_OFFSET, LossCounters.BYTES));
        SharedBuffer changes = new SharedBuffer(memory, USE_CHANGES_OFFSET, Long.BYTES);
        instantFlags = new UseFlags(
                changes, new SharedBuffer(memory, INSTANT_FLAGS_OFFSET, LOSSES_OFFSET - INSTANT_FLAGS_OFFSET));
        spanFlags =
                new UseFlags(changes, new SharedBuffer(memory, SPAN_FLAGS_OFFSET, HEADER_BYTES - SPAN_FLAGS_OFFSET));
        stateDumps = new SharedRequest(new SharedBuffer(memory, STATE_DUMPS_OFFSET, SharedRequest.BYTES));
        rotations = new SharedRequest(new SharedBuffer(memory, ROTATIONS_OFFSET, SharedRequest.BYTES));
        triggers = new SharedRequest(new SharedBuffer(memory, TRIGGERS_OFFSET, SharedRequest.BYTES));
        siblingTriggers = new SharedRequest(new SharedBuffer(memory, SIBLING_TRIGGERS_OFFSET, SharedRequest.BYTES));
        lastTrigger = new LastTrigger(new SharedBuffer(memory, LAST_TRIGGER_OFFSET, LastTrigger.BYTES));
        kernelFlushes = new SharedRequest(new SharedBuffer(memory, KERNEL_FLUSHES_OFFSET, SharedRequest.BYTES));
        drains = new AtomicLong();
    }

    /** Writes the header into zeroed, direct memory of the plan's size. */
    public static RingFile format(ByteBuffer memory, RingPlan plan, long startTimeNs) {
        RingFile file = new RingFile(memory, plan);
        file.header.putInt(0, MAGIC);
        file.header.putInt(LARGE_RINGS_OFFSET, plan.largeRings());
        file.header.putInt(LARGE_CAPACITY_OFFSET, plan.largeCapacity());
        file.header.putInt(SMALL_RINGS_OFFSET, plan.smallRings());
        file.header.putInt(SMALL_CAPACITY_OFFSET, plan.smallCapacity());
        file.header.putInt(KERNEL_CAPACITY_OFFSET, plan.kernelCapacity());
        file.header.putInt(RINGS_USED_OFFSET, plan.kernelRings());
        file.header.putInt(ALLOWS_STREAM_LINKS_OFFSET, 1);
        file.header.putLong(START_TIME_OFFSET, startTimeNs);
        file.header.putLong(HEARTBEAT_OFFSET, startTimeNs);
        file.header.putIntRelease(VERSION_OFFSET, LAYOUT_VERSION);
        return file;
    }

    /** Wraps memory that another process formatted, and validates its header and size. */
    public static RingFile attach(ByteBuffer memory) throws IOException {
        RingFile file = attachHeader(memory);
        if (memory.capacity() != file.plan.fileBytes()) {
            throw new IOException("the ring file has " + memory.capacity() + " bytes, not " + file.plan.fileBytes());
        }
        return file;
    }

    /** For memory that may end after the header. */
    static RingFile attachHeader(ByteBuffer memory) throws IOException {
        if (memory.capacity() < HEADER_BYTES) {
            throw new IOException("the ring file has only " + memory.capacity() + " bytes");
        }
        SharedBuffer header = new SharedBuffer(memory, 0, HEADER_BYTES);
        int version = header.getIntVolatile(VERSION_OFFSET);
        if (header.getInt(0) != MAGIC) {
            throw new IOException("the ring file does not start with Ringmark's magic number");
        }
        if (version != NEWER_LAYOUT_VERSION) {
            checkLayout(version);
        }
        RingPlan plan;
        try {
            plan = new RingPlan(
                    header.getInt(LARGE_RINGS_OFFSET),
                    header.getInt(LARGE_CAPACITY_OFFSET),
                    header.getInt(SMALL_RINGS_OFFSET),
                    header.getInt(SMALL_CAPACITY_OFFSET),
                    header.getInt(KERNEL_CAPACITY_OFFSET));
        } catch (IllegalArgumentException e) {
            throw new IOException("the ring file is damaged: " + e.getMessage(), e);
        }
        return new RingFile(memory, plan);
    }

    public static void checkLayout(long version) throws IOException {
        if (version != LAYOUT_VERSION) {
            throw new IOException("it has shared-memory layout " + version + " and this Ringmark has layout "
                    + LAYOUT_VERSION + "; use the same release for the service and the tools");
        }
    }

    /** False once something has overwritten the header, whose counters are then meaningless. */
    public boolean hasMagic() {
        return header.getIntVolatile(0) == MAGIC;
    }

    /** False for a service that would ignore {@link StreamLink}s if it had to finish the trace itself. */
    public boolean allowsStreamLinks() {
        return header.getInt(ALLOWS_STREAM_LINKS_OFFSET) != 0;
    }

    /** Makes consumers refuse the rings if they know neither {@link StreamLink}s nor compressed streams. */
    public void publishNewerLayout() {
        if (header.getIntVolatile(VERSION_OFFSET) != NEWER_LAYOUT_VERSION) {
            header.putIntRelease(VERSION_OFFSET, NEWER_LAYOUT_VERSION);
        }
    }

    public RingPlan plan() {
        return plan;
    }

    public LossCounters losses() {
        return losses;
    }

    public UseFlags spanFlags() {
        return spanFlags;
    }

    /** Valid only if {@link #flagsInstants} is true. */
    public UseFlags instantFlags() {
        return instantFlags;
    }

    public boolean flagsInstants() {
        return header.getIntVolatile(FLAGS_INSTANTS_OFFSET) != 0;
    }

    public void publishFlagsInstants() {
        header.putIntRelease(FLAGS_INSTANTS_OFFSET, 1);
    }

    /** Changes after any use flag is set, before the first event that needs it, so a consumer polls only this. */
    public long useChanges() {
        return header.getLongVolatile(USE_CHANGES_OFFSET);
    }

    public long startTimeNs() {
        return header.getLong(START_TIME_OFFSET);
    }

    /** A recent time on the service's clock, which a consumer in another process cannot read for itself. */
    public long heartbeatNs() {
        return header.getLongVolatile(HEARTBEAT_OFFSET);
    }

    /** The {@link Stamping#code}, which is cheaper to poll than the decoded value. */
    public int stampingCode() {
        return header.getIntVolatile(STAMPING_OFFSET);
    }

    public void publishStamping(Stamping stamping) {
        if (stampingCode() != stamping.code()) {
            header.putIntRelease(STAMPING_OFFSET, stamping.code());
        }
    }

    /** The length of the catalog file up to the end of its last complete entry. */
    public long catalogBytes() {
        return header.getLongVolatile(CATALOG_BYTES_OFFSET);
    }

    public void publishCatalogBytes(long bytes) {
        header.putLongRelease(CATALOG_BYTES_OFFSET, bytes);
    }

    /** Whether the service has stopped the recording. It stays false if the service crashed. */
    public boolean isClosed() {
        return header.getIntVolatile(STATE_OFFSET) != OPEN;
    }

    /** Whether a suspended writer held a ring at the stop, and would get a SIGBUS if the file were truncated. */
    public boolean wasClosedWithWriter() {
        return header.getIntVolatile(STATE_OFFSET) == CLOSED_WITH_WRITER;
    }

    /** Asks the service to close the rings. */
    public void requestStop() {
        header.putIntRelease(STOP_REQUEST_OFFSET, 1);
    }

    public boolean isStopRequested() {
        return header.getIntVolatile(STOP_REQUEST_OFFSET) != 0;
    }

    /** Whether a consumer has finished with it, after which only the header may be touched. */
    public boolean wasRemoved() {
        return header.getIntVolatile(REMOVED_OFFSET) != 0;
    }

    public void publishRemoved() {
        header.putIntRelease(REMOVED_OFFSET, 1);
    }

    /** Whether a consumer has ever started on it. */
    public boolean wasDrained() {
        return drainCount() != 0;
    }

    /** Asks the service to emit its current state. */
    public SharedRequest stateDumps() {
        return stateDumps;
    }

    /** Whether a state dump is worth waiting for. */
    public boolean hasStateDumps() {
        return header.getIntVolatile(HAS_STATE_DUMPS_OFFSET) != 0;
    }

    public void publishHasStateDumps(boolean has) {
        header.putIntRelease(HAS_STATE_DUMPS_OFFSET, has ? 1 : 0);
    }

    /** Asks the consumer for a new chunk. */
    public SharedRequest rotations() {
        return rotations;
    }

    /** Whether the consumer has given up on that request of {@link #rotations}. */
    public boolean hasRotationFailed(long request) {
        return !rotations.isServed(request) && header.getLongVolatile(FAILED_ROTATION_OFFSET) >= request;
    }

    public void publishFailedRotation(long request) {
        header.putLongRelease(FAILED_ROTATION_OFFSET, request);
    }

    /** Asks a flight recorder's consumer for a snapshot. */
    public SharedRequest triggers() {
        return triggers;
    }

    /** The same for a trigger that has fired in another instance of the process, such as the agent. */
    public SharedRequest siblingTriggers() {
        return siblingTriggers;
    }

    public LastTrigger lastTrigger() {
        return lastTrigger;
    }

    public boolean hasPendingTrigger() {
        return triggers.isPending() || siblingTriggers.isPending();
    }

    /**
     * The time up to which the events that reach the rings late, as the JVM's do, are all written.
     * {@link Long#MAX_VALUE} if there are none to wait for.
     */
    public long writtenUntilNs() {
        long timeNs = header.getLongVolatile(WRITTEN_UNTIL_OFFSET);
        return timeNs == 0 ? Long.MAX_VALUE : timeNs;
    }

    public void publishWrittenUntil(long timeNs) {
        header.putLongRelease(WRITTEN_UNTIL_OFFSET, timeNs == Long.MAX_VALUE ? 0 : Math.max(1, timeNs));
    }

    /** Rings from this index on have never had a packet, so a consumer need not touch their pages. */
    public int ringsUsed() {
        return Math.max(0, Math.min(plan.rings(), header.getIntVolatile(RINGS_USED_OFFSET)));
    }

    /** Changes after each commit, so a consumer polls only this. A writer that fails in between may skip one. */
    public long commitCount() {
        return header.getLongVolatile(COMMIT_COUNT_OFFSET) + header.getLongVolatile(KERNEL_COMMITS_OFFSET);
    }

    /** How far the service's clock is ahead of its monotonic clock, on which the kernel stamps its events. */
    public long suspendedNs() {
        return header.getLongVolatile(SUSPENDED_OFFSET);
    }

    public void publishSuspended(long suspendedNs) {
        header.putLongRelease(SUSPENDED_OFFSET, suspendedNs);
    }

    public KernelReading kernelReading() {
        return KernelReading.ofCode(header.getIntVolatile(KERNEL_READING_OFFSET));
    }

    public void publishKernelReading(KernelReading reading) {
        header.putIntRelease(KERNEL_READING_OFFSET, reading.code());
    }

    /** Asks the consumer to put the kernel's events up to now in their ring. */
    public SharedRequest kernelFlushes() {
        return kernelFlushes;
    }

    /** Marks it closed, for a side that gives up on the recording while the other may still touch the rings. */
    public void abandon() {
        publishClosed(true);
    }

    void publishClosed(boolean withWriter) {
        header.putIntRelease(STATE_OFFSET, withWriter ? CLOSED_WITH_WRITER : CLOSED);
    }

    void publishHeartbeat(long nowNs) {
        header.putLongRelease(HEARTBEAT_OFFSET, nowNs);
    }

    /** Changes whenever the consumer frees packets. While it is unchanged, a full ring is still full. */
    public long drainCount() {
        return header.getLongVolatile(DRAIN_COUNT_OFFSET);
    }

    /** Sets the drain count to a value that it never had. It avoids an atomic add; {@link SharedRequest} says why. */
    public void countDrain() {
        drains.compareAndSet(0, drainCount() + DRAINS_IN_FLIGHT);
        header.putLongRelease(DRAIN_COUNT_OFFSET, drains.incrementAndGet());
    }

    void countCommit() {
        header.getAndAddLong(COMMIT_COUNT_OFFSET, 1);
    }

    /** Has a word of its own to avoid an atomic add; {@link SharedRequest} says why. */
    void countKernelCommit() {
        header.putLongRelease(KERNEL_COMMITS_OFFSET, header.getLongVolatile(KERNEL_COMMITS_OFFSET) + 1);
    }

    SharedBuffer threadLogMemory() {
        return new SharedBuffer(memory, plan.offsetOf(plan.rings()), ThreadLog.BYTES);
    }

    /** The CAS loop is bounded, since the value only rises. */
    void noteUsed(int ring) {
        int used = header.getIntVolatile(RINGS_USED_OFFSET);
        while (used <= ring && !header.compareAndSetInt(RINGS_USED_OFFSET, used, ring + 1)) {
            used = header.getIntVolatile(RINGS_USED_OFFSET);
        }
    }

    long streamLinkOf(int stream) {
        return whole.getLongVolatile(streamLinkOffset(stream));
    }

    void publishStreamLink(int stream, long word) {
        whole.putLongRelease(streamLinkOffset(stream), word);
    }

    /** At the start of the trailer of the ring with that number, where Agrona has only padding. */
    private int streamLinkOffset(int stream) {
        return plan.offsetOf(stream) + plan.capacityOf(stream);
    }

    SharedBuffer ringMemory(int ring) {
        int offset = plan.offsetOf(ring);
        return new SharedBuffer(memory, offset, plan.offsetOf(ring + 1) - offset);
    }
}

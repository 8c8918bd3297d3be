package dev.ringmark.ring;

import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * The shared memory of one recording: a header, then the rings of its {@link RingPlan}.
 *
 * <pre>
 * offset  field                          written by
 *    0    magic (32)                     service, once
 *    4    layout version (32)            service, once, last: release
 *    8    the plan (4 x 32)              service, once
 *   24    state (32)                     service, or a consumer that gives up on it: release
 *   32    catalog bytes (64)             service: release, before any event of the new types
 *   40    start time (64)                service, once
 *   48    heartbeat time (64)            service: release
 *   56    changes of the span flags (64) service: atomic add, after the flag
 *  128    drain count (64)               consumer: atomic add, after it frees room
 *  192    stop request (32)              consumer: release
 *  200    state dump requests (64)       consumer: atomic add
 * 2048    {@link LossCounters}
 * 4096    {@link SpanFlags}              service: atomic or, before a type's first span
 * 12288   rings
 * </pre>
 */
public final class RingFile {
    /** The version of shared-memory.md. */
    public static final int LAYOUT_VERSION = 1;

    /** Stays when the rings are cut off the file, since a late writer may still count a loss. */
    public static final int HEADER_BYTES = 4096 + SpanFlags.BYTES;

    private static final int MAGIC = 0x4B524D52;
    private static final int VERSION_OFFSET = 4;
    private static final int LARGE_RINGS_OFFSET = 8;
    private static final int LARGE_CAPACITY_OFFSET = 12;
    private static final int SMALL_RINGS_OFFSET = 16;
    private static final int SMALL_CAPACITY_OFFSET = 20;
    private static final int STATE_OFFSET = 24;
    private static final int CATALOG_BYTES_OFFSET = 32;
    private static final int START_TIME_OFFSET = 40;
    private static final int HEARTBEAT_OFFSET = 48;
    private static final int SPAN_CHANGES_OFFSET = 56;
    private static final int DRAIN_COUNT_OFFSET = 128;
    private static final int STOP_REQUEST_OFFSET = 192;
    private static final int STATE_DUMPS_OFFSET = 200;
    private static final int LOSSES_OFFSET = 2048;
    private static final int SPAN_FLAGS_OFFSET = 4096;

    private static final int OPEN = 0;
    private static final int CLOSED = 1;
    private static final int CLOSED_WITH_WRITER = 2;

    private final ByteBuffer memory;
    private final SharedBuffer header;
    private final RingPlan plan;
    private final LossCounters losses;
    private final SpanFlags spanFlags;

    private RingFile(ByteBuffer memory, RingPlan plan) {
        this.memory = memory;
        this.plan = plan;
        header = new SharedBuffer(memory, 0, HEADER_BYTES);
        losses = new LossCounters(new SharedBuffer(memory, LOSSES_OFFSET, LossCounters.BYTES));
        spanFlags = new SpanFlags(
                new SharedBuffer(memory, SPAN_CHANGES_OFFSET, Long.BYTES),
                new SharedBuffer(memory, SPAN_FLAGS_OFFSET, SpanFlags.BYTES));
    }

    /** Lays out zeroed, direct memory of the plan's size. */
    public static RingFile format(ByteBuffer memory, RingPlan plan, long startTimeNs) {
        RingFile file = new RingFile(memory, plan);
        file.header.putInt(0, MAGIC);
        file.header.putInt(LARGE_RINGS_OFFSET, plan.largeRings());
        file.header.putInt(LARGE_CAPACITY_OFFSET, plan.largeCapacity());
        file.header.putInt(SMALL_RINGS_OFFSET, plan.smallRings());
        file.header.putInt(SMALL_CAPACITY_OFFSET, plan.smallCapacity());
        file.header.putLong(START_TIME_OFFSET, startTimeNs);
        file.header.putLong(HEARTBEAT_OFFSET, startTimeNs);
        file.header.putIntRelease(VERSION_OFFSET, LAYOUT_VERSION);
        return file;
    }

    /** Takes up memory that another process laid out, trusting none of it. */
    public static RingFile attach(ByteBuffer memory) throws IOException {
        if (memory.capacity() < HEADER_BYTES) {
            throw new IOException("the ring file has only " + memory.capacity() + " bytes");
        }
        SharedBuffer header = new SharedBuffer(memory, 0, HEADER_BYTES);
        int version = header.getIntVolatile(VERSION_OFFSET);
        if (header.getInt(0) != MAGIC) {
            throw new IOException("the ring file does not start with Ringmark's magic number");
        }
        checkLayout(version);
        RingPlan plan;
        try {
            plan = new RingPlan(
                    header.getInt(LARGE_RINGS_OFFSET),
                    header.getInt(LARGE_CAPACITY_OFFSET),
                    header.getInt(SMALL_RINGS_OFFSET),
                    header.getInt(SMALL_CAPACITY_OFFSET));
        } catch (IllegalArgumentException e) {
            throw new IOException("the ring file is damaged: " + e.getMessage(), e);
        }
        if (memory.capacity() != plan.fileBytes()) {
            throw new IOException("the ring file has " + memory.capacity() + " bytes, not " + plan.fileBytes());
        }
        return new RingFile(memory, plan);
    }

    public static void checkLayout(long version) throws IOException {
        if (version != LAYOUT_VERSION) {
            throw new IOException("it has shared-memory layout " + version + " and this Ringmark has layout "
                    + LAYOUT_VERSION + "; use the same release for the service and the tools");
        }
    }

    public RingPlan plan() {
        return plan;
    }

    public LossCounters losses() {
        return losses;
    }

    public SpanFlags spanFlags() {
        return spanFlags;
    }

    public long startTimeNs() {
        return header.getLong(START_TIME_OFFSET);
    }

    /** A recent time on the service's clock, which a consumer in another process cannot read for itself. */
    public long heartbeatNs() {
        return header.getLongVolatile(HEARTBEAT_OFFSET);
    }

    /** How much of the catalog file is whole declarations. */
    public long catalogBytes() {
        return header.getLongVolatile(CATALOG_BYTES_OFFSET);
    }

    public void publishCatalogBytes(long bytes) {
        header.putLongRelease(CATALOG_BYTES_OFFSET, bytes);
    }

    /** Whether the service has stopped the recording. One that died has not. */
    public boolean isClosed() {
        return header.getIntVolatile(STATE_OFFSET) != OPEN;
    }

    /** Whether a suspended writer held a ring at the stop, and would fault if the file were cut short. */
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

    /** Asks the service to emit its present state. */
    public void requestStateDump() {
        header.getAndAddLong(STATE_DUMPS_OFFSET, 1);
    }

    public long stateDumpRequests() {
        return header.getLongVolatile(STATE_DUMPS_OFFSET);
    }

    /** For a side that gives the recording up while the other may still touch the rings. */
    public void abandon() {
        publishClosed(true);
    }

    void publishClosed(boolean withWriter) {
        header.putIntRelease(STATE_OFFSET, withWriter ? CLOSED_WITH_WRITER : CLOSED);
    }

    void publishHeartbeat(long nowNs) {
        header.putLongRelease(HEARTBEAT_OFFSET, nowNs);
    }

    /** While this stands still, a ring that was full still is. */
    long drainCount() {
        return header.getLongVolatile(DRAIN_COUNT_OFFSET);
    }

    void countDrain() {
        header.getAndAddLong(DRAIN_COUNT_OFFSET, 1);
    }

    SharedBuffer ringMemory(int ring) {
        int offset = plan.offsetOf(ring);
        return new SharedBuffer(memory, offset, plan.offsetOf(ring + 1) - offset);
    }
}

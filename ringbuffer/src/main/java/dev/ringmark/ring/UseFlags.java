package dev.ringmark.ring;

import dev.ringmark.format.EventType;

/**
 * A shared bit set of the event types used so far as instants, or as spans, so that a consumer puts only those in the
 * metadata. A writer could not append to the catalog without blocking on a lock and a file. With more types than bits,
 * some share one.
 */
public final class UseFlags {
    private final SharedBuffer changes;
    private final SharedBuffer bits;

    UseFlags(SharedBuffer changes, SharedBuffer bits) {
        this.changes = changes;
        this.bits = bits;
    }

    /** Call before the type's first such event. It is wait-free, since bits are only ever set. */
    public void set(EventType type) {
        bits.getAndBitwiseOrInt(offsetOf(type), 1 << type.index());
        changes.getAndAddLong(0, 1);
    }

    public boolean isSet(EventType type) {
        return (bits.getIntVolatile(offsetOf(type)) & (1 << type.index())) != 0;
    }

    private int offsetOf(EventType type) {
        return type.index() / Integer.SIZE * Integer.BYTES % bits.capacity();
    }
}

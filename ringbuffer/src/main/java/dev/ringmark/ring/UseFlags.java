package dev.ringmark.ring;

import dev.ringmark.format.EventType;

/**
 * Says which event types have been used in one way, so that a consumer declares the events of only those. A writer
 * could not add to the catalog itself without waiting for a lock and a file. With more types than bits, some share one.
 */
public final class UseFlags {
    private final SharedBuffer changes;
    private final SharedBuffer bits;

    UseFlags(SharedBuffer changes, SharedBuffer bits) {
        this.changes = changes;
        this.bits = bits;
    }

    /** Call before the type's first such use. Its steps are bounded: a word's bits are only ever set. */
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

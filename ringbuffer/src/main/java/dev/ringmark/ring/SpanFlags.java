package dev.ringmark.ring;

import dev.ringmark.format.EventType;

/**
 * Says which event types have been used for a span, so that a consumer declares the events of only those. A writer
 * could not add to the catalog itself without waiting for a lock and a file.
 */
public final class SpanFlags {
    static final int BYTES = EventType.MAX_TYPES / Byte.SIZE;

    private final SharedBuffer changes;
    private final SharedBuffer bits;

    SpanFlags(SharedBuffer changes, SharedBuffer bits) {
        this.changes = changes;
        this.bits = bits;
    }

    /** Call before the type's first span. Its steps are bounded: a word's bits are only ever set. */
    public void set(EventType type) {
        bits.getAndBitwiseOrInt(offsetOf(type), 1 << type.index());
        changes.getAndAddLong(0, 1);
    }

    /** While this stands still, no flag that a written event depends on has been set. */
    public long changes() {
        return changes.getLongVolatile(0);
    }

    public boolean isSet(EventType type) {
        return (bits.getIntVolatile(offsetOf(type)) & (1 << type.index())) != 0;
    }

    private static int offsetOf(EventType type) {
        return type.index() / Integer.SIZE * Integer.BYTES;
    }
}

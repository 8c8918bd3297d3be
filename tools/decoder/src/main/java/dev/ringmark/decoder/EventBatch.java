package dev.ringmark.decoder;

import dev.ringmark.decoder.streams.CopiedEvents;

/**
 * Some of a cursor's events and losses, copied so that another thread can visit their values while the cursor goes on.
 * One thread at a time may use a batch, and handing it over needs synchronization, as an executor gives.
 */
public final class EventBatch {
    private final EventCursor source;
    private final CopiedEvents copies = new CopiedEvents();
    private final EventCursor cursor;

    /** Creates an empty batch. */
    public EventBatch(EventCursor source) {
        this.source = source;
        cursor = source.over(copies);
    }

    /**
     * Replaces its content by the source's next events: a few thousand, or fewer large ones. Call it on the source's
     * thread. Returns false if the source has none left.
     */
    public boolean fill() {
        copies.clear();
        cursor.leave();
        boolean any = false;
        while (!copies.isFull() && source.next()) {
            copies.add(source.stream());
            any = true;
        }
        return any;
    }

    /** About how much memory its events take. Only a large last event brings it past half a MiB. */
    public long bytes() {
        return copies.bytes();
    }

    /**
     * Steps through the content, and goes on after each {@link #fill}. It has the source's definitions and processes,
     * but ask the source for anything that is not about the current event. It needs no closing.
     */
    public EventCursor cursor() {
        return cursor;
    }
}

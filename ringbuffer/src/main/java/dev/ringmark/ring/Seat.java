package dev.ringmark.ring;

import org.jspecify.annotations.Nullable;

/** What a thread or a CPU remembers between events, without memory that grows with their number. */
final class Seat extends CacheLinePadding {
    /** Those whose numbers collide share a seat, which costs them only speed. */
    private static final int SEATS = 1024;

    @Nullable
    RingWriter ring;

    @Nullable
    RingWriter home;

    /** A thread's events are stamped later than this, so that a coarse clock cannot reorder it across rings. */
    long lastTimeNs = -1;

    static Seat[] table() {
        Seat[] seats = new Seat[SEATS];
        for (int i = 0; i < SEATS; i++) {
            seats[i] = new Seat();
        }
        return seats;
    }

    static Seat of(Seat[] table, long number) {
        return table[(int) number & (SEATS - 1)];
    }

    void goHome() {
        RingWriter own = home;
        if (own != null && !own.equals(ring)) {
            ring = own;
        }
    }
}

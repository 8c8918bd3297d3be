package dev.ringmark.relay.send;

import dev.ringmark.ring.SuspendAwareClock;

/**
 * The offset of a relay's wall clock from a clock of this host's. The relay read it at some time between a
 * {@code SYNC} and its {@code ACK}, so half of that round trip bounds the error.
 *
 * @param offsetNs to be added to the time of {@code local}
 */
record RelayClock(SuspendAwareClock local, long offsetNs, long errorNs, long takenNs) {
    /** Two clocks are taken to drift apart by at most 100 parts in a million. */
    private static final long DRIFT_DIVISOR = 10_000;

    static RelayClock of(SuspendAwareClock local, long askedNs, long relayNs, long answeredNs) {
        long halfNs = (answeredNs - askedNs + 1) / 2;
        return new RelayClock(local, relayNs - (askedNs + halfNs), halfNs, answeredNs);
    }

    long errorAt(long nowNs) {
        return errorNs + (nowNs - takenNs) / DRIFT_DIVISOR;
    }

    /** The newer also wins if the two cannot both be right, as after a step of the relay's clock. */
    RelayClock betterOf(RelayClock newer) {
        long agedNs = errorAt(newer.takenNs);
        return newer.errorNs <= agedNs || Math.abs(newer.offsetNs - offsetNs) > agedNs + newer.errorNs ? newer : this;
    }
}

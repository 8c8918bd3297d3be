package dev.ringmark.decoder.overlap;

import dev.ringmark.decoder.Loss;
import dev.ringmark.format.LossCause;

/** A loss after one stored time, and up to another. If the two are equal, it is the total up to that time. */
record LossRange(String cause, long fromCycles, long toCycles, long events) {
    static LossRange of(Loss loss, long offsetNs) {
        long toCycles = loss.toNs() - offsetNs;
        return new LossRange(loss.cause(), Math.min(loss.fromNs() - offsetNs, toCycles), toCycles, loss.events());
    }

    Loss toLoss(long offsetNs, boolean skipped) {
        return new Loss(events, 0, cause, fromCycles + offsetNs, toCycles + offsetNs, skipped);
    }

    boolean isOverwrite() {
        return cause.equals(LossCause.OVERWRITTEN.label());
    }

    LossRange joined(LossRange other) {
        return new LossRange(
                cause,
                Math.min(fromCycles, other.fromCycles),
                Math.max(toCycles, other.toCycles),
                events + other.events);
    }
}

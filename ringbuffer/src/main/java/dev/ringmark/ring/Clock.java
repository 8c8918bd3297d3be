package dev.ringmark.ring;

/** The source of event times. */
@FunctionalInterface
public interface Clock {
    /** Nanoseconds from an arbitrary origin; never negative, and never less than before. */
    long nowNs();
}

package dev.ringmark;

/** How much an event matters. A definition without one is {@link #INFO}. */
public enum Level implements Attribute {
    /** Recorded only when asked for, by a pattern or by this level. */
    DEBUG,
    INFO,
    WARN,
    ERROR
}

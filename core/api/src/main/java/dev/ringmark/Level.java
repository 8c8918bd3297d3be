package dev.ringmark;

/** An event's severity. The default is {@link #INFO}. */
public enum Level implements Attribute {
    /** Recorded only when asked for, by a pattern or by this level. */
    DEBUG,
    INFO,
    WARN,
    ERROR
}

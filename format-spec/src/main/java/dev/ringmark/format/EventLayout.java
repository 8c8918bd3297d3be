package dev.ringmark.format;

/**
 * The start of an event: little-endian, with no padding.
 *
 * <pre>
 * compact    0 id (16)       2 low 32 bits of the time     6 thread id (32)
 * extended   0 0xFFFF (16)   2 id (32)    6 time (64)     14 thread id (32)
 * </pre>
 *
 * The thread's name follows if the id is odd, and then the fields.
 */
public final class EventLayout {
    public static final int COMPACT_BYTES = 10;
    public static final int COMPACT_THREAD_OFFSET = 6;

    public static final int EXTENDED_BYTES = 18;
    public static final int EXTENDED_ID_OFFSET = 2;
    public static final int EXTENDED_TIME_OFFSET = 6;
    public static final int EXTENDED_THREAD_OFFSET = 14;

    /** In place of a 16-bit id, marks the extended form. */
    public static final int EXTENDED = 0xFFFF;

    /** The compact form decodes correctly only while the time since the packet's previous event fits in this. */
    public static final int COMPACT_TIME_BITS = 32;

    /** Set in the id of an event that also carries its thread's name. */
    public static final int WITH_THREAD_NAME = 1;

    public static final int MAX_THREAD_NAME_BYTES = 255;

    private EventLayout() {}
}

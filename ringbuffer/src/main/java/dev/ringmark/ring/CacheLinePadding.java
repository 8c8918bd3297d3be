package dev.ringmark.ring;

/** Comes before the fields of a subclass, so that two objects written by different cores share no cache line. */
abstract class CacheLinePadding {
    /** Fills the gap after the object header, where the JVM would otherwise put a field of the subclass. */
    int gap;

    long p1, p2, p3, p4, p5, p6, p7, p8;
}

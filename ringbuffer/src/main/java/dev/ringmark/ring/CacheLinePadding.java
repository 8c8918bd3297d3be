package dev.ringmark.ring;

/** Pads the start of a subclass, to prevent false sharing between objects that different cores write. */
abstract class CacheLinePadding {
    /** Fills the gap after the object header, where the JVM would otherwise put a field of the subclass. */
    int gap;

    long p1, p2, p3, p4, p5, p6, p7, p8;
}

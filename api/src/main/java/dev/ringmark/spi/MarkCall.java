package dev.ringmark.spi;

import dev.ringmark.Span;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * The one shape in which every {@code mark} and {@code span} reaches the recorder: the arguments' kinds packed into an {@code int}, four
 * {@code long}s and four objects. An argument travels in the {@code long} or the object of its position.
 */
public final class MarkCall {
    public static final int MAX_ARGUMENTS = 4;
    public static final int KIND_BITS = 4;

    public static final int ABSENT = 0;
    public static final int LONG = 1;
    /** As its raw bits. */
    public static final int DOUBLE = 2;
    /** As 0 or 1. */
    public static final int BOOLEAN = 3;

    public static final int CHAR = 4;
    public static final int OBJECT = 5;

    /** In place of the packed kinds: the first object is an array of all arguments. */
    public static final int ARRAY = -1;

    public static final MethodType TYPE = MethodType.methodType(
            Span.class,
            int.class,
            long.class,
            long.class,
            long.class,
            long.class,
            Object.class,
            Object.class,
            Object.class,
            Object.class);

    /** The target of a marker that has no probe and no recording. */
    public static final MethodHandle OFF = MethodHandles.empty(TYPE);

    private MarkCall() {}

    public static int kindAt(int kinds, int position) {
        return (kinds >>> (position * KIND_BITS)) & ((1 << KIND_BITS) - 1);
    }
}

package dev.ringmark.spi;

/** The types of a call's arguments, packed into an {@code int} with the first in the lowest bits. */
public final class ArgumentKinds {
    public static final int MAX_ARGUMENTS = 8;

    /** Every mix of eight would take 390,625 overloads, and any subset makes some call ambiguous or unbox a null. */
    public static final int MAX_UNBOXED = 4;

    public static final int BITS = 4;

    public static final int ABSENT = 0;
    public static final int LONG = 1;

    /** Passed as its raw bits. */
    public static final int DOUBLE = 2;

    /** Passed as 0 or 1. */
    public static final int BOOLEAN = 3;

    public static final int CHAR = 4;
    public static final int OBJECT = 5;

    /** In place of the packed kinds: the first object is an array of all arguments. */
    public static final int LIST = -1;

    /** In place of the packed kinds: a span is closed without its result. */
    public static final int NO_RESULT = -2;

    private ArgumentKinds() {}

    /** The packed kinds of {@code count} objects, from 1 to {@link #MAX_ARGUMENTS}. */
    public static int objects(int count) {
        return (0x1111_1111 * OBJECT) >>> (Integer.SIZE - count * BITS);
    }

    public static int at(int kinds, int position) {
        return (kinds >>> (position * BITS)) & ((1 << BITS) - 1);
    }
}

package dev.ringmark.decoder;

/**
 * Receives an event's values in the order of their declaration: for each field its {@link #name}, then one value. A
 * variant is the value of its chosen option, and an enumeration with no label for its value is an integer.
 */
public interface ValueVisitor {
    /** Comes before each field of the event, and before each member of a structure. */
    void name(String name);

    /** An integer; if not {@code signed}, a negative value stands for one of 2^63 or more. */
    void integer(long value, boolean signed);

    void binary32(float value);

    void binary64(double value);

    void bool(boolean value);

    /** The name of an enumeration's value. */
    void label(String label);

    /** The overload that a cursor calls, for visitors that also want the label's integer. */
    default void label(String label, long value, boolean signed) {
        label(label);
    }

    /** Text that should be UTF-8, but is not checked. The array is valid only during the call. */
    void text(byte[] bytes, int offset, int length);

    void nullValue();

    void uuid(long high, long low);

    /** Always within the range of {@link java.time.Instant}, with {@code nanos} from 0 to 999,999,999. */
    void instant(long epochSeconds, int nanos);

    /** With {@code nanos} from 0 to 999,999,999, which are added also to negative seconds. */
    void duration(long seconds, int nanos);

    /** A {@code byte[]} from whose end {@code cut} bytes were truncated. The array is valid only during the call. */
    void bytes(byte[] bytes, int offset, int length, long cut);

    /** A structure, or a nested record. */
    void beginStruct();

    void endStruct();

    void beginArray();

    /** Ends an array from whose end {@code cut} items were truncated. */
    void endArray(long cut);
}

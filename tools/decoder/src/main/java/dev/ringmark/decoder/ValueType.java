package dev.ringmark.decoder;

import java.util.List;

/** What a field holds, as a {@link ValueVisitor} is given it. In a Ringmark trace any value may also be null, and so may CTF 2's optionals. */
public sealed interface ValueType {
    /** An integer of 1 to 64 bits, which its writer wants shown in {@code base}. */
    record Int(int bits, boolean signed, int base) implements ValueType {}

    /** A binary32 or binary64 number. */
    record Real(int bits) implements ValueType {}

    record Array(ValueType element) implements ValueType {}

    /** A structure, or a nested record. */
    record Struct(List<EventDefinition.Field> fields) implements ValueType {}

    enum Simple implements ValueType {
        /** Visited as an integer if the stored value is neither 0 nor 1. */
        BOOLEAN,
        TEXT,
        /** A label, or an integer where the value has none. */
        ENUMERATION,
        UUID,
        INSTANT,
        DURATION,
        BYTES,
        /** A variant, whose type differs from event to event. */
        ANY
    }
}

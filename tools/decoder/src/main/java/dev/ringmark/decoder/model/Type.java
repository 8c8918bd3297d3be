package dev.ringmark.decoder.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The type of a field. Sizes and alignments are in bits, and names are as declared, with any leading underscore. */
public sealed interface Type {
    /** Bounds the stack that parsing and decoding take. */
    int MAX_DEPTH = 64;

    enum Endianness {
        /** Whichever the trace declares. */
        NATIVE,
        LITTLE,
        BIG
    }

    /**
     * An integer of 1 to 64 bits.
     *
     * @param character whether it has an encoding, which makes an array of it text
     * @param clock the name of the clock whose value it holds
     */
    record Int(
            int bits,
            int alignment,
            boolean signed,
            Endianness order,
            int base,
            boolean character,
            @Nullable String clock)
            implements Type {}

    /** An IEEE 754 binary32 or binary64 number. */
    record Real(int bits, int alignment, Endianness order) implements Type {}

    /** UTF-8 that ends with a NUL. */
    record Text() implements Type {}

    record Enumeration(Int container, List<Label> labels) implements Type {}

    /** A structure, aligned to the strictest of its members and {@code leastAlignment}. */
    record Struct(List<Member> members, int leastAlignment) implements Type {
        public static final Struct EMPTY = new Struct(List.of(), 1);
    }

    /**
     * The option that an earlier enumeration's label names.
     *
     * @param tag the dotted path of that enumeration; null in a declaration that leaves it to each use
     */
    record Variant(@Nullable String tag, List<Member> options) implements Type {}

    record FixedArray(Type element, long length) implements Type {}

    /** An array whose length is in the earlier integer at the dotted path {@code length}. */
    record Sequence(Type element, String length) implements Type {}

    record Member(String name, Type type) {}

    /** The name of the values from {@code first} to {@code last}, both included. */
    record Label(String name, long first, long last) {
        /** Whether it has that name, and covers that one value. */
        public boolean isOnly(String wantedName, long value) {
            return name.equals(wantedName) && first == value && last == value;
        }
    }
}

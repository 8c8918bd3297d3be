package dev.ringmark.decoder.model;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Set;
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

    /** How the bits of a number are stored. */
    enum Packing {
        /** In the bit order that goes with the byte order. */
        USUAL,
        REVERSED,
        /** Seven bits to a byte, in as many bytes as the value needs. */
        LEB128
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
            @Nullable String clock,
            Packing packing,
            Set<FieldRole> roles)
            implements Type {
        /** All that CTF 1.8 can declare. */
        public Int(
                int bits,
                int alignment,
                boolean signed,
                Endianness order,
                int base,
                boolean character,
                @Nullable String clock) {
            this(bits, alignment, signed, order, base, character, clock, Packing.USUAL, Set.of());
        }
    }

    /** True if any bit is set. */
    record Bool(Int container) implements Type {}

    record BitMap(Int container, List<Flag> flags) implements Type {}

    /** It is set if any bit of its mask is. */
    record Flag(String name, long mask) {}

    /** An IEEE 754 binary16, binary32 or binary64 number. */
    record Real(int bits, int alignment, Endianness order, Packing packing) implements Type {}

    /** Text that ends with a NUL. */
    record Text(Charset encoding) implements Type {}

    /** Text that fills an array of bytes, or ends at a NUL in it. */
    record SizedText(Type array, Charset encoding) implements Type {}

    /** An array of bytes that is one value. */
    record Blob(Type array, Set<FieldRole> roles) implements Type {}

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

    /** The option whose ranges hold an earlier integer. */
    record Choice(FieldLocation selector, List<Option> options) implements Type {}

    record Option(String name, List<IntegerRange> ranges, Type type) {}

    /** A field that is there if an earlier integer is in the ranges or, without any, if an earlier boolean is true. */
    record OptionalField(FieldLocation selector, List<IntegerRange> ranges, Type type) implements Type {}

    record FixedArray(Type element, long length, int leastAlignment) implements Type {}

    /** An array whose length is in an earlier integer. */
    record DynamicArray(Type element, FieldLocation length, int leastAlignment) implements Type {}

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

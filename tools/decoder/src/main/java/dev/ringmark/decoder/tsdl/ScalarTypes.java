package dev.ringmark.decoder.tsdl;

import dev.ringmark.decoder.model.Type;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Makes number types from their attributes. */
final class ScalarTypes {
    static final String ALIGNMENTS = "a power of two up to 2^30";

    private ScalarTypes() {}

    static Type.Int integer(Block block) {
        long bits = block.number("size");
        if (bits < 1 || bits > Long.SIZE) {
            throw block.invalid("size", "1 to 64 bits");
        }
        return new Type.Int(
                (int) bits,
                alignment(block, bits % Byte.SIZE == 0 ? Byte.SIZE : 1),
                block.flag("signed"),
                block.byteOrder(),
                base(block),
                isCharacter(block),
                clock(block));
    }

    static Type.Real real(Block block) {
        long exponent = block.number("exp_dig");
        long mantissa = block.number("mant_dig");
        if (!(exponent == 8 && mantissa == 24) && !(exponent == 11 && mantissa == 53)) {
            throw block.mistake("is neither binary32 nor binary64, and no other is supported");
        }
        return new Type.Real(
                (int) (exponent + mantissa), alignment(block, Byte.SIZE), block.byteOrder(), Type.Packing.USUAL);
    }

    /** An integer that is declared as a pointer is shown in hex. */
    static Type asPointer(Type type) {
        return type instanceof Type.Int old
                ? new Type.Int(old.bits(), old.alignment(), old.signed(), old.order(), 16, old.character(), old.clock())
                : type;
    }

    static boolean isAlignment(long bits) {
        return Long.bitCount(bits) == 1 && bits == (int) bits;
    }

    private static int base(Block block) {
        return switch (block.text("base", "10")) {
            case "10", "decimal", "dec", "d", "i", "u" -> 10;
            case "16", "hexadecimal", "hex", "x", "X", "p" -> 16;
            case "8", "octal", "oct", "o" -> 8;
            case "2", "binary", "b" -> 2;
            default -> throw block.invalid("base", "2, 8, 10 or 16");
        };
    }

    private static boolean isCharacter(Block block) {
        return switch (block.text("encoding", "none").toLowerCase(Locale.ROOT)) {
            case "none" -> false;
            case "utf8", "utf-8", "ascii" -> true;
            default -> throw block.invalid("encoding", "none, UTF8 or ASCII");
        };
    }

    private static int alignment(Block block, int fallback) {
        long bits = block.number("align", fallback);
        if (!isAlignment(bits)) {
            throw block.invalid("align", ALIGNMENTS);
        }
        return (int) bits;
    }

    /** Babeltrace ignores a map to anything but a clock, and takes one that lacks the final {@code .value}. */
    private static @Nullable String clock(Block block) {
        String map = block.text("map", "");
        if (!map.startsWith("clock.")) {
            return null;
        }
        String[] path = map.split("\\.", -1);
        if (path.length > 3 || (path.length == 3 && !path[2].equals("value"))) {
            throw block.invalid("map", "clock.NAME.value");
        }
        return path[1];
    }
}

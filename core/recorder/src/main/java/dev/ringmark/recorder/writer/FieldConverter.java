package dev.ringmark.recorder.writer;

import dev.ringmark.format.FieldType;
import dev.ringmark.spi.ArgumentKinds;
import java.math.BigInteger;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Turns one argument of a call into what is stored for its field: 64 bits, and for text an object.
 *
 * @param nullable whether null is allowed in place of a number or a boolean
 */
record FieldConverter(int position, String name, FieldType type, char letter, boolean nullable) {
    /** The array that holds all of a call's arguments, or null if they came one by one. Checks their number. */
    static @Nullable Object @Nullable [] argumentList(int fields, int kinds, @Nullable Object first)
            throws ArgumentMismatch {
        // Only a plain Object[] with one element per field is spread. Any other array is a single argument.
        boolean isList = kinds == ArgumentKinds.LIST
                || (kinds == ArgumentKinds.OBJECT
                        && first instanceof Object[] array
                        && array.getClass() == Object[].class
                        && array.length == fields);
        Object[] list = isList ? (Object[]) first : null;
        int count = list != null
                ? list.length
                : (Integer.SIZE - Integer.numberOfLeadingZeros(kinds) + ArgumentKinds.BITS - 1) / ArgumentKinds.BITS;
        if (count != fields) {
            throw ArgumentMismatch.ofCount(fields, count);
        }
        return list;
    }

    /** For formats with more than {@link ArgumentKinds#MAX_UNBOXED} fields. */
    static @Nullable Object[] boxedList(
            int fields,
            int kinds,
            @Nullable Object a,
            @Nullable Object b,
            @Nullable Object c,
            @Nullable Object d,
            @Nullable Object e,
            @Nullable Object f,
            @Nullable Object g,
            @Nullable Object h)
            throws ArgumentMismatch {
        @Nullable Object[] list = argumentList(fields, kinds, a);
        return list == null ? new Object[] {a, b, c, d, e, f, g, h} : list;
    }

    /** The argument kind that needs no conversion, or {@link ArgumentKinds#ABSENT} if every kind does. */
    int directKind() {
        if (type instanceof FieldType.Int integer) {
            return integer.bigEndian() ? ArgumentKinds.ABSENT : ArgumentKinds.LONG;
        } else if (type instanceof FieldType.Real) {
            return type.fixedBytes() == Double.BYTES ? ArgumentKinds.DOUBLE : ArgumentKinds.ABSENT;
        } else if (type instanceof FieldType.Bool) {
            return ArgumentKinds.BOOLEAN;
        }
        return letter == 'c' ? ArgumentKinds.ABSENT : ArgumentKinds.OBJECT;
    }

    /** Like the next two, takes the call's kinds, the parameters at this position, and the {@link #argumentList}. */
    long toBits(int kinds, long bits, @Nullable Object object, @Nullable Object @Nullable [] list)
            throws ArgumentMismatch {
        return list == null ? bits(ArgumentKinds.at(kinds, position), bits, object) : listedBits(list);
    }

    /** Returns a {@code String}, null, or the {@link PrimitiveText} that formats the bits. */
    @Nullable
    Object toText(int kinds, long bits, @Nullable Object object, @Nullable Object @Nullable [] list)
            throws ArgumentMismatch {
        return list == null ? text(ArgumentKinds.at(kinds, position), bits, object) : listedText(list);
    }

    boolean isPresent(int kinds, long unusedBits, @Nullable Object object, @Nullable Object @Nullable [] list) {
        return list == null ? !isNull(ArgumentKinds.at(kinds, position), object) : isListed(list);
    }

    long listedBits(@Nullable Object[] list) throws ArgumentMismatch {
        return bits(ArgumentKinds.OBJECT, 0, list[position]);
    }

    @Nullable
    Object listedText(@Nullable Object[] list) throws ArgumentMismatch {
        return text(ArgumentKinds.OBJECT, 0, list[position]);
    }

    boolean isListed(@Nullable Object[] list) {
        return list[position] != null;
    }

    private static boolean isNull(int kind, @Nullable Object object) {
        return kind == ArgumentKinds.OBJECT && object == null;
    }

    private long bits(int kind, long bits, @Nullable Object object) throws ArgumentMismatch {
        if (nullable && isNull(kind, object)) {
            return 0;
        } else if (type instanceof FieldType.Int integer) {
            long value = integer(kind, bits, object, "an integer of up to 64 bits");
            return integer.bigEndian()
                    ? Long.reverseBytes(value << (Long.SIZE - Byte.SIZE * type.fixedBytes()))
                    : value;
        } else if (type instanceof FieldType.Real) {
            double value = real(kind, bits, object);
            return type.fixedBytes() == Float.BYTES
                    ? Float.floatToRawIntBits((float) value)
                    : Double.doubleToRawLongBits(value);
        } else if (type instanceof FieldType.Bool) {
            return truth(kind, bits, object);
        }
        return letter == 'c' ? codePoint(kind, bits, object) : bits;
    }

    private @Nullable Object text(int kind, long bits, @Nullable Object object) throws ArgumentMismatch {
        if (letter == 'c') {
            return isNull(kind, object) ? null : PrimitiveText.CODE_POINT;
        }
        return switch (kind) {
            case ArgumentKinds.LONG -> PrimitiveText.INTEGER;
            case ArgumentKinds.DOUBLE -> PrimitiveText.REAL;
            case ArgumentKinds.CHAR -> PrimitiveText.CODE_POINT;
            case ArgumentKinds.BOOLEAN -> Boolean.toString(bits != 0);
            default -> asText(object);
        };
    }

    @Nullable
    Object asText(@Nullable Object object) throws ArgumentMismatch {
        return object == null || object instanceof String ? object : textOf(object);
    }

    private @Nullable String textOf(Object object) throws ArgumentMismatch {
        try {
            return object.toString();
        } catch (Throwable failure) {
            throw ArgumentMismatch.ofToString(name, failure);
        }
    }

    private long integer(int kind, long bits, @Nullable Object object, String wanted) throws ArgumentMismatch {
        if (kind == ArgumentKinds.LONG || kind == ArgumentKinds.CHAR) {
            return bits;
        } else if (object instanceof Character character) {
            return character;
        } else if (object instanceof Number number && isInteger(number)) {
            return number.longValue();
        } else if (letter == 'p' && kind == ArgumentKinds.OBJECT) {
            return System.identityHashCode(object);
        }
        throw ArgumentMismatch.ofType(name, wanted, kind, object);
    }

    private boolean isInteger(Number number) {
        if (number instanceof BigInteger big) {
            boolean unsigned = type instanceof FieldType.Int integer && !integer.signed() && big.signum() > 0;
            return big.bitLength() < Long.SIZE + (unsigned ? 1 : 0);
        }
        return number instanceof Integer
                || number instanceof Long
                || number instanceof Short
                || number instanceof Byte
                || number instanceof AtomicInteger
                || number instanceof AtomicLong
                || number instanceof LongAdder;
    }

    private double real(int kind, long bits, @Nullable Object object) throws ArgumentMismatch {
        if (kind == ArgumentKinds.DOUBLE) {
            return Double.longBitsToDouble(bits);
        } else if (object instanceof Number number) {
            return number.doubleValue();
        }
        return (double) integer(kind, bits, object, "a number");
    }

    private long truth(int kind, long bits, @Nullable Object object) throws ArgumentMismatch {
        if (kind == ArgumentKinds.BOOLEAN) {
            return bits;
        } else if (object instanceof Boolean truth) {
            return truth ? 1 : 0;
        }
        throw ArgumentMismatch.ofType(name, "a boolean", kind, object);
    }

    private long codePoint(int kind, long bits, @Nullable Object object) throws ArgumentMismatch {
        String wanted = "a char or a code point";
        long codePoint = integer(kind, bits, object, wanted);
        if (codePoint < 0 || codePoint > Character.MAX_CODE_POINT) {
            throw ArgumentMismatch.ofType(name, wanted, kind, object);
        }
        return codePoint;
    }
}

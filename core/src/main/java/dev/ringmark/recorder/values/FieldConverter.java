package dev.ringmark.recorder.values;

import dev.ringmark.format.FieldType;
import dev.ringmark.format.marker.Conversion;
import dev.ringmark.spi.MarkCall;
import java.math.BigInteger;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Turns an argument into what {@link FieldEncoder} stores for one field: 64 bits, and for text an object. */
record FieldConverter(String name, FieldType type, char letter) {
    FieldConverter(Conversion conversion) {
        this(conversion.field().name(), conversion.field().type(), conversion.letter());
    }

    /** The kind of argument that is stored as it comes, or {@link MarkCall#ABSENT} if none is. */
    int directKind() {
        if (type instanceof FieldType.Int integer) {
            return integer.bigEndian() ? MarkCall.ABSENT : MarkCall.LONG;
        } else if (type instanceof FieldType.Real) {
            return type.fixedBytes() == Double.BYTES ? MarkCall.DOUBLE : MarkCall.ABSENT;
        } else if (type instanceof FieldType.Bool) {
            return MarkCall.BOOLEAN;
        }
        return letter == 'c' ? MarkCall.ABSENT : MarkCall.OBJECT;
    }

    long bits(int kind, long bits, @Nullable Object object) throws Misfit {
        if (type instanceof FieldType.Int integer) {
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

    /** A {@code String}, null, or how to spell out the bits. */
    @Nullable
    Object text(int kind, long bits, @Nullable Object object) throws Misfit {
        if (!(type instanceof FieldType.Text)) {
            return null;
        } else if (letter == 'c') {
            return Spelling.CODE_POINT;
        }
        return switch (kind) {
            case MarkCall.LONG -> Spelling.INTEGER;
            case MarkCall.DOUBLE -> Spelling.REAL;
            case MarkCall.CHAR -> Spelling.CODE_POINT;
            case MarkCall.BOOLEAN -> Boolean.toString(bits != 0);
            default -> object == null ? null : textOf(object);
        };
    }

    private @Nullable String textOf(Object object) throws Misfit {
        try {
            return object instanceof String text ? text : object.toString();
        } catch (Throwable failure) {
            throw Misfit.ofToString(name, failure);
        }
    }

    private long integer(int kind, long bits, @Nullable Object object, String wanted) throws Misfit {
        if (kind == MarkCall.LONG || kind == MarkCall.CHAR) {
            return bits;
        } else if (object instanceof Character character) {
            return character;
        } else if (object instanceof Number number && isInteger(number)) {
            return number.longValue();
        } else if (letter == 'p' && kind == MarkCall.OBJECT) {
            return System.identityHashCode(object);
        }
        throw Misfit.ofType(name, wanted, kind, object);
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

    private double real(int kind, long bits, @Nullable Object object) throws Misfit {
        if (kind == MarkCall.DOUBLE) {
            return Double.longBitsToDouble(bits);
        } else if (object instanceof Number number) {
            return number.doubleValue();
        }
        return (double) integer(kind, bits, object, "a number");
    }

    private long truth(int kind, long bits, @Nullable Object object) throws Misfit {
        if (kind == MarkCall.BOOLEAN) {
            return bits;
        } else if (object instanceof Boolean truth) {
            return truth ? 1 : 0;
        }
        throw Misfit.ofType(name, "a boolean", kind, object);
    }

    private long codePoint(int kind, long bits, @Nullable Object object) throws Misfit {
        String wanted = "a char or a code point";
        long codePoint = integer(kind, bits, object, wanted);
        if (codePoint < 0 || codePoint > Character.MAX_CODE_POINT) {
            throw Misfit.ofType(name, wanted, kind, object);
        }
        return codePoint;
    }
}

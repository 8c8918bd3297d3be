package dev.ringmark.recorder.values;

import dev.ringmark.format.FieldType;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/**
 * Reads a primitive or a piece of text from its holder, into the slot that {@link FieldEncoder} takes.
 *
 * @param bits from an {@code Object} to a {@code long}
 * @param text from an {@code Object} to an {@code Object}
 */
record SlotReader(FieldEncoder encoder, MethodHandle bits, MethodHandle text) {
    private static final MethodType BITS = MethodType.methodType(long.class, Object.class);
    private static final MethodType TEXT = MethodType.methodType(Object.class, Object.class);
    private static final MethodHandle NO_BITS = MethodHandles.empty(BITS);
    private static final MethodHandle NO_TEXT = MethodHandles.empty(TEXT);

    static final SlotReader NONE = new SlotReader(FieldEncoder.NONE, NO_BITS, NO_TEXT);

    /** For any type that is not {@link FieldType.MaybeNull}. */
    static SlotReader of(FieldType type, MethodHandle getter) {
        FieldEncoder encoder = FieldEncoder.of(type);
        Class<?> given = getter.type().returnType();
        if (given == char.class) {
            MethodHandle spelling = MethodHandles.dropArguments(
                    MethodHandles.constant(Object.class, Spelling.CODE_POINT), 0, Object.class);
            return new SlotReader(encoder, MethodHandles.explicitCastArguments(getter, BITS), spelling);
        } else if (given.isPrimitive()) {
            boolean real = type instanceof FieldType.Real;
            MethodHandle bits = real ? then(getter, given == float.class ? "floatBits" : "doubleBits") : getter;
            return new SlotReader(encoder, MethodHandles.explicitCastArguments(bits, BITS), NO_TEXT);
        }
        MethodHandle text = getter.asType(TEXT);
        return new SlotReader(encoder, NO_BITS, given == String.class ? text : then(text, "textOf"));
    }

    static int floatBits(float value) {
        return Float.floatToRawIntBits(value);
    }

    static long doubleBits(double value) {
        return Double.doubleToRawLongBits(value);
    }

    /** {@link FieldEncoder} takes a {@code Character} and null as they are. */
    static @Nullable Object textOf(@Nullable Object value) {
        return value instanceof Enum<?> constant ? constant.name() : value;
    }

    private static MethodHandle then(MethodHandle getter, String method) {
        return MethodHandles.filterReturnValue(getter, Handles.of(MethodHandles.lookup(), SlotReader.class, method));
    }
}

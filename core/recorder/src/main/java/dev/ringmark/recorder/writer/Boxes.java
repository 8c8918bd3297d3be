package dev.ringmark.recorder.writer;

import dev.ringmark.recorder.bytecode.Methods;
import dev.ringmark.spi.ArgumentKinds;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** Unboxes for generated code, in methods so small that they are always inlined and escape analysis removes the box. */
final class Boxes {
    static final Method IS_OF_KIND = Methods.of(Boxes.class, "isOfKind");
    static final Method BITS_OF = Methods.of(Boxes.class, "bitsOf");

    private Boxes() {}

    /** Whether the object's {@link #bitsOf bits} are those of that kind of argument. */
    static boolean isOfKind(int kind, @Nullable Object box) {
        return kind == ArgumentKinds.LONG ? isInteger(box) : isOfOtherKind(kind, box);
    }

    static long bitsOf(Object box) {
        return box instanceof Long number ? number : bitsOfNarrower(box);
    }

    private static boolean isInteger(@Nullable Object box) {
        return box instanceof Long || box instanceof Integer || box instanceof Short;
    }

    private static boolean isOfOtherKind(int kind, @Nullable Object box) {
        return kind == ArgumentKinds.DOUBLE ? box instanceof Double : box instanceof Boolean;
    }

    private static long bitsOfNarrower(Object box) {
        return box instanceof Integer number ? number : bitsOfOther(box);
    }

    private static long bitsOfOther(Object box) {
        if (box instanceof Double real) {
            return Double.doubleToRawLongBits(real);
        } else if (box instanceof Float real) {
            return Float.floatToRawIntBits(real);
        } else if (box instanceof Boolean truth) {
            return truth ? 1 : 0;
        }
        return ((Number) box).longValue();
    }
}

package dev.ringmark;

import dev.ringmark.spi.ActiveSpan;
import dev.ringmark.spi.ArgumentKinds;
import dev.ringmark.spi.EventWriter;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The overloads with many arguments, which are all objects. Their integers are unboxed before anything else is
 * done, so that the JIT compiler can remove the boxes.
 *
 * <p>Overloads with primitives cannot go further. All mixes of eight would be 390,625 methods, and any fewer make some
 * call ambiguous, or have the caller unbox a null.
 */
final class BoxedArguments {
    private BoxedArguments() {}

    static Span write(
            EventWriter writer,
            int count,
            @Nullable Object a,
            @Nullable Object b,
            @Nullable Object c,
            @Nullable Object d,
            @Nullable Object e,
            @Nullable Object f,
            @Nullable Object g,
            @Nullable Object h) {
        return writer.write(
                kinds(count, a, b, c, d, e, f, g, h),
                bits(a),
                bits(b),
                bits(c),
                bits(d),
                bits(e),
                bits(f),
                bits(g),
                bits(h),
                object(a),
                object(b),
                object(c),
                object(d),
                object(e),
                object(f),
                object(g),
                object(h));
    }

    static void finish(
            ActiveSpan span,
            int count,
            @Nullable Object a,
            @Nullable Object b,
            @Nullable Object c,
            @Nullable Object d,
            @Nullable Object e,
            @Nullable Object f,
            @Nullable Object g,
            @Nullable Object h) {
        span.finish(
                kinds(count, a, b, c, d, e, f, g, h),
                bits(a),
                bits(b),
                bits(c),
                bits(d),
                bits(e),
                bits(f),
                bits(g),
                bits(h),
                object(a),
                object(b),
                object(c),
                object(d),
                object(e),
                object(f),
                object(g),
                object(h));
    }

    /** For {@link ArgumentKinds#LIST}. */
    static @Nullable Object[] join(@Nullable Object[] first, @Nullable Object @Nullable [] rest) {
        // A literal null as the last argument arrives in place of the array.
        @Nullable Object[] others = rest == null ? new Object[1] : rest;
        @Nullable Object[] all = Arrays.copyOf(first, first.length + others.length);
        System.arraycopy(others, 0, all, first.length, others.length);
        return all;
    }

    private static int kinds(
            int count,
            @Nullable Object a,
            @Nullable Object b,
            @Nullable Object c,
            @Nullable Object d,
            @Nullable Object e,
            @Nullable Object f,
            @Nullable Object g,
            @Nullable Object h) {
        int all = kind(a, 0) | kind(b, 1) | kind(c, 2) | kind(d, 3) | kind(e, 4) | kind(f, 5) | kind(g, 6) | kind(h, 7);
        return all & (-1 >>> (Integer.SIZE - count * ArgumentKinds.BITS));
    }

    private static int kind(@Nullable Object argument, int position) {
        return (isInteger(argument) ? ArgumentKinds.LONG : ArgumentKinds.OBJECT) << (position * ArgumentKinds.BITS);
    }

    private static boolean isInteger(@Nullable Object argument) {
        return argument instanceof Long || argument instanceof Integer || argument instanceof Short;
    }

    private static long bits(@Nullable Object argument) {
        return argument instanceof Long number ? number : smallBits(argument);
    }

    private static int smallBits(@Nullable Object argument) {
        return argument instanceof Integer number ? number : shortBits(argument);
    }

    private static int shortBits(@Nullable Object argument) {
        return argument instanceof Short number ? number : 0;
    }

    private static @Nullable Object object(@Nullable Object argument) {
        return isInteger(argument) ? null : argument;
    }
}

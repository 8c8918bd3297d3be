package dev.ringmark.recorder.writer;

import dev.ringmark.Span;
import dev.ringmark.recorder.bytecode.Methods;
import dev.ringmark.spi.ActiveSpan;
import dev.ringmark.spi.EventWriter;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * Calls generated code so that the JIT compiler cannot inline it. What it inlines too early stays without a profile for
 * good; see {@link WarmUp}. The handles are not final, so it does not see through them.
 */
@SuppressWarnings("FieldCanBeFinal")
final class OutOfLine extends ActiveSpan {
    private static MethodHandle write = handleOf(EventWriter.class, "write");
    private static MethodHandle finish = handleOf(ActiveSpan.class, "finish");
    private static MethodHandle close = handleOf(Span.class, "close");

    private final ActiveSpan span;

    private OutOfLine(ActiveSpan span) {
        this.span = span;
    }

    /** A span that it returns is also ended out of line. */
    static Span write(
            EventWriter writer,
            int kinds,
            long a,
            long b,
            long c,
            long d,
            @Nullable Object objectA,
            @Nullable Object objectB,
            @Nullable Object objectC,
            @Nullable Object objectD,
            @Nullable Object objectE,
            @Nullable Object objectF,
            @Nullable Object objectG,
            @Nullable Object objectH) {
        try {
            Span span = (Span) write.invokeExact(
                    writer, kinds, a, b, c, d, objectA, objectB, objectC, objectD, objectE, objectF, objectG, objectH);
            return span instanceof ActiveSpan active ? new OutOfLine(active) : span;
        } catch (Throwable noStackOrHeap) {
            throw (Error) noStackOrHeap;
        }
    }

    @Override
    public void finish(
            int kinds,
            long a,
            long b,
            long c,
            long d,
            @Nullable Object objectA,
            @Nullable Object objectB,
            @Nullable Object objectC,
            @Nullable Object objectD,
            @Nullable Object objectE,
            @Nullable Object objectF,
            @Nullable Object objectG,
            @Nullable Object objectH) {
        try {
            finish.invokeExact(
                    span, kinds, a, b, c, d, objectA, objectB, objectC, objectD, objectE, objectF, objectG, objectH);
        } catch (Throwable noStackOrHeap) {
            throw (Error) noStackOrHeap;
        }
    }

    @Override
    public void close() {
        try {
            close.invokeExact((Span) span);
        } catch (Throwable noStackOrHeap) {
            throw (Error) noStackOrHeap;
        }
    }

    @Override
    public void fail(@Nullable Throwable cause) {
        span.fail(cause);
    }

    @Override
    public void fail(@Nullable String reason) {
        span.fail(reason);
    }

    private static MethodHandle handleOf(Class<?> owner, String name) {
        try {
            return MethodHandles.lookup().unreflect(Methods.of(owner, name));
        } catch (IllegalAccessException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}

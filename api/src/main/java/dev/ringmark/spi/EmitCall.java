package dev.ringmark.spi;

import dev.ringmark.Span;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** The shape in which a tracepoint's record reaches the recorder. */
public final class EmitCall {
    public static final MethodType TYPE = MethodType.methodType(Span.class, Object.class);

    /** The target of a tracepoint that has no probe and no recording. */
    public static final MethodHandle OFF = MethodHandles.empty(TYPE);

    private EmitCall() {}
}

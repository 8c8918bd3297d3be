package dev.ringmark.spi;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import org.jspecify.annotations.Nullable;

/**
 * The call sites of one marker or tracepoint, whose targets return its present {@link EventWriter}s. A record, because
 * the JIT compiler trusts a record's fields: from a constant definition it reaches the writer, compiles that in or
 * leaves it out, and recompiles when the recorder changes it.
 *
 * @param definition the recorder's own object, or null if these sites stay off
 */
@SuppressWarnings("ReferenceEquality") // OFF is one particular handle.
public record CallSites(
        MutableCallSite event,
        MutableCallSite span,
        @Nullable Object definition) {
    private static final MethodHandle OFF = MethodHandles.constant(EventWriter.class, NoOp.INSTANCE);

    /** Sites that are off. */
    public CallSites(@Nullable Object definition) {
        this(new MutableCallSite(OFF), new MutableCallSite(OFF), definition);
    }

    /** Takes {@link NoOp#INSTANCE} to switch the site off. */
    public static void point(MutableCallSite site, EventWriter writer) {
        site.setTarget(writer == NoOp.INSTANCE ? OFF : MethodHandles.constant(EventWriter.class, writer));
    }

    public static EventWriter writerAt(MutableCallSite site) {
        MethodHandle target = site.getTarget();
        try {
            return target == OFF ? NoOp.INSTANCE : (EventWriter) target.invokeExact();
        } catch (Throwable noStack) {
            throw (Error) noStack;
        }
    }

    public boolean isOn() {
        return event.getTarget() != OFF;
    }
}

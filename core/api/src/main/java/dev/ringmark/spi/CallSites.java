package dev.ringmark.spi;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import org.jspecify.annotations.Nullable;

/**
 * The call sites of one marker or tracepoint, whose targets return its current {@link EventWriter}s. It is a record
 * because the JIT compiler constant-folds a record's fields: from a {@code static final} marker it sees the writer as a
 * constant, inlines it (or nothing, while off), and deoptimizes the caller when the target changes.
 *
 * @param definition the recorder's {@code Definition}, or null if these sites stay off
 */
@SuppressWarnings("ReferenceEquality") // OFF is compared by identity.
public record CallSites(
        MutableCallSite event,
        MutableCallSite span,
        @Nullable Object definition) {
    private static final MethodHandle OFF = MethodHandles.constant(EventWriter.class, NoOp.INSTANCE);

    /** Sites that are off. */
    public CallSites(@Nullable Object definition) {
        this(new MutableCallSite(OFF), new MutableCallSite(OFF), definition);
    }

    /** Retargets the site to the writer. {@link NoOp#INSTANCE} switches it off. */
    public static void setWriter(MutableCallSite site, EventWriter writer) {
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

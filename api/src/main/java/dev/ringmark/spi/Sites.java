package dev.ringmark.spi;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MutableCallSite;
import org.jspecify.annotations.Nullable;

/**
 * The call sites of one marker or tracepoint. A record, because the JIT compiler trusts a record's fields: from a
 * constant definition it reaches a site's target, compiles that in or leaves it out, and recompiles when the recorder
 * changes it. Every target returns a span or null.
 *
 * @param definition the recorder's own object, or null if these sites stay off
 */
public record Sites(
        MutableCallSite event,
        MutableCallSite span,
        @Nullable Object definition) {

    /** Sites that are off: {@link MarkCall#OFF} or {@link EmitCall#OFF}. */
    public Sites(MethodHandle off, @Nullable Object definition) {
        this(new MutableCallSite(off), new MutableCallSite(off), definition);
    }
}

package dev.ringmark.agent.methods;

import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;
import java.util.function.ObjLongConsumer;
import dev.ringmark.Span;

/**
 * A call whose result is to be recorded, in the form that {@link Bridge#exitWith} takes.
 *
 * @param ending ends a span with the result, from the two values of {@code exitWith}
 */
record PendingCall(MethodHandle ending, Span span) implements ObjLongConsumer<@Nullable Object> {
    @Override
    public void accept(@Nullable Object object, long bits) {
        try {
            ending.invokeExact(span, bits, object);
        } catch (Throwable noRoom) {
            span.close();
        }
    }
}

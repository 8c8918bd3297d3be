package dev.ringmark.agent.methods;

import dev.ringmark.Span;
import dev.ringmark.agent.weaving.Bridge;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/**
 * A call whose result is to be recorded, in the form that {@link Bridge#exitWith} takes.
 *
 * @param ending ends a span with the result, from the two values of {@code exitWith}
 */
record PendingCall(MethodHandle ending, Span span) implements OpenCall {
    @Override
    public void accept(@Nullable Object object, long bits) {
        try {
            ending.invokeExact(span, bits, object);
        } catch (Throwable noRoom) {
            span.close();
        }
    }

    @Override
    public void fail(@Nullable String reason) {
        OpenCall.endFailed(span, reason);
    }
}

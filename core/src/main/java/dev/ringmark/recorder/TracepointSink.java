package dev.ringmark.recorder;

import dev.ringmark.Span;
import dev.ringmark.format.LossCause;
import dev.ringmark.recorder.values.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * Checks a tracepoint's record and passes it on. It goes on through handles for the reason that {@link NumbersSink}
 * gives: were this not inlined, the record would have to be allocated.
 *
 * @param losses counts what a refused call would have written
 * @param write of {@link EmitCall#TYPE}
 * @param probes from the record to nothing
 */
record TracepointSink(
        Definition tracepoint,
        Class<?> type,
        Sink losses,
        MethodHandle write,
        @Nullable MethodHandle probes) {

    private static final MethodHandle EMIT = Handles.of(MethodHandles.lookup(), TracepointSink.class, "emit");

    MethodHandle asTarget() {
        return EMIT.bindTo(this);
    }

    @Nullable
    Span emit(@Nullable Object event) throws Throwable {
        if (!type.isInstance(event)) {
            refuse(event == null ? null : event.getClass());
            return null;
        }
        Span span = (Span) write.invokeExact(event);
        if (probes != null) {
            try {
                probes.invokeExact(event);
            } catch (VirtualMachineError noRoomForProbes) {
                // As in InstantSink.
            }
        }
        return span;
    }

    private void refuse(@Nullable Class<?> given) {
        if (tracepoint.isFirstMisfit()) {
            tracepoint.reportMisfit(
                    "it takes " + type.getName() + ", but got " + (given == null ? "null" : given.getName()));
        }
        losses.countLoss(LossCause.BAD_ARGUMENTS);
    }
}

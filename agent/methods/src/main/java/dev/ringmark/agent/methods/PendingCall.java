package dev.ringmark.agent.methods;

import dev.ringmark.Span;
import dev.ringmark.recorder.source.SourceTarget;
import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** A call whose result is to be recorded. Its span is written whole when it ends, with the values that it began with. */
final class PendingCall implements ObjLongConsumer<@Nullable Object> {
    private final Ending ending;
    private final @Nullable Object[] values;
    private final long startNs = System.nanoTime();

    /**
     * @param toSpan begins the span, from an array of all columns
     */
    record Ending(List<ResultColumn> results, MethodHandle toSpan, SourceTarget target) {}

    /** @param reader from the two values of {@link Bridge#exitWith} to what is stored */
    record ResultColumn(int index, MethodHandle reader) {}

    PendingCall(Ending ending, @Nullable Object[] values) {
        this.ending = ending;
        this.values = values;
    }

    @Override
    public void accept(@Nullable Object object, long bits) {
        try {
            for (ResultColumn result : ending.results()) {
                values[result.index()] = (Object) result.reader().invokeExact(bits, object);
            }
        } catch (Throwable noRoom) {
            ending.target().countLoss();
            return;
        }
        end(null);
    }

    void end(@Nullable String failure) {
        try (Span span = (Span) ending.toSpan().invokeExact(values)) {
            ending.target().backdate(span, startNs);
            span.fail(failure);
        } catch (Throwable noRoom) {
            ending.target().countLoss();
        }
    }
}

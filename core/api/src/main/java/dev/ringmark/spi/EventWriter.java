package dev.ringmark.spi;

import dev.ringmark.Span;
import org.jspecify.annotations.Nullable;

/**
 * Where every {@code mark}, {@code emit} and {@code span} of one definition goes. The recorder generates one for the
 * recordings and probes that want it.
 */
public interface EventWriter {
    /**
     * Writes an event, or begins a span. An argument is in the {@code long} or the object of its position; of more than four, all are objects. A tracepoint's record is the first object. Once this is inlined, only the parameters that are used remain.
     *
     * <p>The recorder counts its own failures. It throws only if the stack is too full even for that, which must not
     * look like a return.
     *
     * @param kinds see {@link ArgumentKinds}
     * @return the span that it began, or {@link RecorderSpan#OFF}
     */
    Span write(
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
            @Nullable Object objectH);
}

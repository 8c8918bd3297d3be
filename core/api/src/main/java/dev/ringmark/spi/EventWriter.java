package dev.ringmark.spi;

import dev.ringmark.Span;
import org.jspecify.annotations.Nullable;

/**
 * Where every {@code mark}, {@code emit} and {@code span} of one definition goes. The recorder generates one for the
 * recordings and probes that want it.
 */
public interface EventWriter {
    /**
     * Writes an event, or begins a span. Each argument is in the {@code long} or the object parameter of its position;
     * with more than four, all are boxed. A tracepoint's record is the first object. Inlining removes the unused
     * parameters.
     *
     * <p>The recorder catches its own failures and counts them as losses. This throws only if the stack overflows even
     * while counting, so that an uncounted loss never looks like success.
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

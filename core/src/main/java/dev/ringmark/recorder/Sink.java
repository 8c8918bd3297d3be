package dev.ringmark.recorder;

import dev.ringmark.Span;
import dev.ringmark.format.LossCause;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/** Where the calls of one site go while one set of recordings and probes wants them, with their values in {@link Slots}. */
sealed interface Sink permits InstantSink, SpanSink {
    /** Returns the span that it began, if any. Throws only if the stack is too full even to count a loss. */
    @Nullable
    Span accept(
            long a,
            long b,
            long c,
            long d,
            @Nullable Object textA,
            @Nullable Object textB,
            @Nullable Object textC,
            @Nullable Object textD);

    /** Counts, in every recording, the events that a call would have written. */
    void countLoss(LossCause cause);

    /**
     * Puts a short cut in front of a handle that leads here, if there is one.
     *
     * @param general of {@link MarkCall#TYPE}, like the result
     * @param directKinds the kinds of a call whose arguments need no conversion
     */
    MethodHandle withShortCut(MethodHandle general, int directKinds);
}

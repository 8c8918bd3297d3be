package dev.ringmark.decoder.streams;

import dev.ringmark.decoder.Loss;
import org.jspecify.annotations.Nullable;

/** Drops from one stream what another trace of the same recording gives too. It sees events in the stream's order. */
public interface RepeatFilter {
    /** Whether the event is new. Its stored time and its thread identify it within its ring. */
    boolean admits(long cycles, long threadId);

    /** Whether all events after the latest that it admitted are new, so that it need not see each. */
    boolean admitsRest();

    /** The part of the loss that has not been counted yet, or null if there is none. */
    @Nullable
    Loss admit(Loss loss);
}

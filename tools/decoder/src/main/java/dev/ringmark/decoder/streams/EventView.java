package dev.ringmark.decoder.streams;

import dev.ringmark.decoder.Loss;
import dev.ringmark.decoder.TracedProcess;
import org.jspecify.annotations.Nullable;

/** The event or loss that a cursor is at. */
public interface EventView {
    long timeNs();

    TracedProcess process();

    /** The rest need an event, for which this is null. */
    @Nullable
    Loss loss();

    EventContent content();

    int eventBytes();

    int cpu();
}

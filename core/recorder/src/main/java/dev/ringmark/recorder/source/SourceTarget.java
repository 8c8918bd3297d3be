package dev.ringmark.recorder.source;

import dev.ringmark.rundir.ServiceNote;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The recording of a {@link Source}. For any thread. */
public interface SourceTarget {
    /**
     * Runs a {@code Marker.define} or {@code Tracepoint.define}. What it defines reaches this recording alone, whatever
     * that includes by name; exclusions, filters and the other options apply.
     */
    <T> T define(Supplier<T> definition);

    /** What the trace adds to the time of a {@code SystemClock} to get nanoseconds since 1970. */
    long epochOffsetNs();

    /** Tells whoever records something, in place of the earlier note on that topic. Null withdraws that. */
    default void note(String topic, @Nullable String text) {
        note(new ServiceNote(ServiceNote.Kind.WARNING, topic, text == null ? "" : text));
    }

    void note(ServiceNote note);

    /** Counts an event that the source failed to make. For writers too. */
    void countLoss();
}

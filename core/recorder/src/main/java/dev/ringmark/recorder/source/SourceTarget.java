package dev.ringmark.recorder.source;

import dev.ringmark.ring.KeptHistory;
import dev.ringmark.rundir.ServiceNote;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A {@link Source}'s view of its recording. Thread-safe. */
public interface SourceTarget {
    /**
     * Runs a {@code Marker.define} or {@code Tracepoint.define}. The definition writes to this recording only, even if
     * no pattern includes its name; exclusions, filters and the other options still apply.
     */
    <T> T define(Supplier<T> definition);

    /** The time on the trace's clock: {@code System.nanoTime()} plus any suspends since the recording started. */
    long nowNs();

    /** What the trace adds to a time on its clock to get nanoseconds since 1970. */
    long epochOffsetNs();

    /**
     * For a source that writes events some time after they end. From its first call on, snapshots wait for it.
     *
     * @param timeNs it has written all that ended before this time; {@link Long#MAX_VALUE} if no more are coming
     */
    void reportWrittenUntil(Source source, long timeNs);

    /** For a source whose events refer to earlier ones. A new chunk or a loss counts from the call that notices it. */
    KeptHistory keptHistory();

    /** The size of the recording's rings. */
    long bufferBytes();

    /** Warns whoever started the recording. It replaces the earlier note on that topic; null withdraws it. */
    default void note(String topic, @Nullable String text) {
        note(new ServiceNote(ServiceNote.Kind.WARNING, topic, text == null ? "" : text));
    }

    void note(ServiceNote note);

    /** Counts an event that the source failed to produce. Safe to call on a thread that is writing an event. */
    void countLoss();
}

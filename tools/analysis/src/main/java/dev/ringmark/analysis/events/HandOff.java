package dev.ringmark.analysis.events;

import dev.ringmark.decoder.EventCursor;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How a task came to the thread that runs it.
 *
 * @param submitterId the thread that handed it over, or 0
 */
public record HandOff(String pool, long queuedNs, long submitterId) {
    public static final String TASK = "executor:task";

    /** Null unless the event has the fields of a task's beginning. */
    public static @Nullable HandOff read(EventCursor event) {
        if (!event.definition().name().equals(TASK) || !FieldsByName.has(event.definition(), "queued_ns")) {
            return null;
        }
        FieldsByName fields = new FieldsByName(event);
        return new HandOff(
                Objects.requireNonNullElse(fields.text("pool"), ""),
                Math.max(0, fields.number("queued_ns", 0)),
                fields.number("submitter_tid", 0) & 0xFFFF_FFFFL);
    }
}

package dev.ringmark.analysis.events;

import dev.ringmark.decoder.EventCursor;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** How long the event's thread waited for a CPU at some points between two times. */
public record RunQueueWait(long sinceNs, long untilNs, long waitedNs) {
    public static final String NAME = "sched:run_queue";

    /** Null for any other event. */
    public static @Nullable RunQueueWait read(EventCursor event) {
        if (!event.definition().name().equals(NAME)) {
            return null;
        }
        FieldsByName fields = new FieldsByName(event);
        long sinceNs = fields.timeNs("since");
        return sinceNs != EventCursor.UNKNOWN && fields.get("waited") instanceof Duration waited
                ? new RunQueueWait(sinceNs, fields.timeNs("until"), TimeUnit.NANOSECONDS.convert(waited))
                : null;
    }
}

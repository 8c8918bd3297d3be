package dev.ringmark.analysis.events;

import dev.ringmark.decoder.EventCursor;
import dev.ringmark.format.IdRanges;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** For this time the trace has every context switch of these threads, from each one's first event on. */
public record SwitchCoverage(long sinceNs, long untilNs, IdRanges threads) {
    public static final String NAME = "sched:coverage";

    /** Null for any other event. */
    public static @Nullable SwitchCoverage read(EventCursor event) {
        if (!event.definition().name().equals(NAME)) {
            return null;
        }
        FieldsByName fields = new FieldsByName(event);
        IdRanges threads = new IdRanges();
        threads.add(Objects.requireNonNullElse(fields.text("tids"), ""));
        long sinceNs = fields.timeNs("since");
        return sinceNs == EventCursor.UNKNOWN ? null : new SwitchCoverage(sinceNs, fields.timeNs("until"), threads);
    }
}

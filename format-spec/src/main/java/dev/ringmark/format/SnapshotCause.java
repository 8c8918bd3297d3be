package dev.ringmark.format;

import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * When and why a snapshot was taken, as its metadata's {@code env} block says. Times are on the trace's clock, so that
 * a relay's correction applies to them.
 *
 * @param trigger null unless one fired, and if the service did not say which
 */
public record SnapshotCause(
        Reason reason, long timeNs, @Nullable FiredTrigger trigger) {
    private static final String REASON = "ringmark_snapshot_reason";
    private static final String TIME = "ringmark_snapshot_time";
    private static final String TRIGGER = "ringmark_trigger";
    private static final String EVENT = "ringmark_trigger_event";
    private static final String TRIGGER_TIME = "ringmark_trigger_time";
    private static final String SPAN = "ringmark_trigger_span";
    private static final String DURATION = "ringmark_trigger_duration_ns";

    public enum Reason {
        TRIGGER,
        /** A trigger fired in another copy of Ringmark in the process, such as the agent. */
        SIBLING,
        COMMAND,
        API,
        /** The daemon stopped, and left the service running. */
        DAEMON,
        /** The recording was stopped, or its service ended. */
        END;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * A trigger, and the event that fired it.
     *
     * @param text the trigger as it was given
     * @param timeNs of the instant, or of the span's end
     * @param durationNs of the span, or {@link #INSTANT}
     */
    public record FiredTrigger(String text, String event, long timeNs, long spanId, long durationNs) {
        public static final long INSTANT = -1;

        public boolean isSpan() {
            return durationNs >= 0;
        }
    }

    /** Takes the text of a {@link TraceMetadata}. */
    public String addTo(String metadata) {
        String opening = "\nenv {\n";
        int at = metadata.indexOf(opening) + opening.length();
        StringBuilder text = new StringBuilder().append(metadata, 0, at);
        TraceMetadata.put(text, REASON, reason.label());
        TraceMetadata.put(text, TIME, timeNs);
        if (trigger != null) {
            TraceMetadata.put(text, TRIGGER, trigger.text());
            TraceMetadata.put(text, EVENT, trigger.event());
            TraceMetadata.put(text, TRIGGER_TIME, trigger.timeNs());
            if (trigger.isSpan()) {
                TraceMetadata.put(text, SPAN, Long.toHexString(trigger.spanId()));
                TraceMetadata.put(text, DURATION, trigger.durationNs());
            }
        }
        return text.append(metadata, at, metadata.length()).toString();
    }

    /** Null if the block names no reason that this release knows, or has a number that is none. */
    public static @Nullable SnapshotCause from(Map<String, String> environment) {
        try {
            for (Reason reason : Reason.values()) {
                if (reason.label().equals(environment.get(REASON))) {
                    return new SnapshotCause(
                            reason, Long.parseLong(environment.getOrDefault(TIME, "")), triggerIn(environment));
                }
            }
            return null;
        } catch (NumberFormatException damaged) {
            return null;
        }
    }

    private static @Nullable FiredTrigger triggerIn(Map<String, String> environment) {
        String text = environment.get(TRIGGER);
        String event = environment.get(EVENT);
        if (text == null || event == null) {
            return null;
        }
        String span = environment.get(SPAN);
        return new FiredTrigger(
                text,
                event,
                Long.parseLong(environment.getOrDefault(TRIGGER_TIME, "")),
                span == null ? 0 : Long.parseUnsignedLong(span, 16),
                span == null ? FiredTrigger.INSTANT : Long.parseLong(environment.getOrDefault(DURATION, "")));
    }
}

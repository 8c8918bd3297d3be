package dev.ringmark.analysis.events;

import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.TracedProcess;
import org.jspecify.annotations.Nullable;

/**
 * What a thread was running or allocating at one moment. Its event was written later, by another thread.
 *
 * @param stackId for {@link SampledStacks}
 * @param weight the nanoseconds between two samples of a running thread, or the bytes that it stands for
 * @param type of the allocated object
 */
public record Sample(
        Kind kind,
        TracedProcess process,
        long timeNs,
        long threadId,
        @Nullable String threadName,
        long stackId,
        long weight,
        @Nullable String type) {
    public enum Kind {
        CPU("jvm:cpu_sample", "period_ns"),
        ALLOCATION("jvm:alloc_sample", "bytes");

        public final String event;
        private final String weightField;

        Kind(String event, String weightField) {
            this.event = event;
            this.weightField = weightField;
        }

        /** Null for the name of any other event. */
        public static @Nullable Kind of(String name) {
            return name.equals(CPU.event) ? CPU : name.equals(ALLOCATION.event) ? ALLOCATION : null;
        }
    }

    /** Null for any other event. */
    public static @Nullable Sample read(EventCursor event) {
        Kind kind = Kind.of(event.definition().name());
        if (kind == null) {
            return null;
        }
        FieldsByName fields = new FieldsByName(event);
        long timeNs = fields.timeNs("taken");
        return timeNs == EventCursor.UNKNOWN
                ? null
                : new Sample(
                        kind,
                        event.process(),
                        timeNs,
                        fields.threadId("sampled_tid"),
                        fields.text("sampled"),
                        fields.number("stack_id", 0),
                        Math.max(0, fields.number(kind.weightField, 0)),
                        fields.text("type"));
    }
}

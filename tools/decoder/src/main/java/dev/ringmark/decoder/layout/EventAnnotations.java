package dev.ringmark.decoder.layout;

import dev.ringmark.decoder.EventLevel;
import dev.ringmark.decoder.SpanPart;
import dev.ringmark.decoder.model.EventClass;
import dev.ringmark.format.EventLayout;
import dev.ringmark.format.EventType;
import dev.ringmark.format.TraceMetadata;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a Ringmark trace says about one event besides its layout. An invalid annotation counts as absent. */
record EventAnnotations(Environment environment, EventClass event) {
    String format() {
        return environment.isRingmark() ? event.modelUri() : "";
    }

    /** A code between two levels counts as the less severe one. */
    @Nullable
    EventLevel level() {
        if (!environment.isRingmark() || event.logLevel() < 0) {
            return null;
        }
        EventLevel reached = EventLevel.DEBUG;
        for (EventLevel level : EventLevel.values()) {
            if (event.logLevel()
                    <= dev.ringmark.format.EventLevel.valueOf(level.name()).code()) {
                reached = level;
            }
        }
        return reached;
    }

    String description() {
        return note(instantId(), TraceMetadata.DESCRIPTION_KEY);
    }

    List<String> operation() {
        String names = note(instantId(), TraceMetadata.OPERATION_KEY);
        return names.isEmpty() ? List.of() : List.of(names.split(","));
    }

    String unit(String field) {
        return note(instantId(), TraceMetadata.UNIT_KEY_PREFIX + field);
    }

    @Nullable
    SpanPart spanPart() {
        String label = note(evenId(), TraceMetadata.SPAN_KEY);
        for (SpanPart part : SpanPart.values()) {
            if (part.label().equals(label)) {
                return part;
            }
        }
        return null;
    }

    long thresholdNs() {
        return Math.max(0, environment.number(TraceMetadata.eventKey(evenId(), TraceMetadata.THRESHOLD_KEY)));
    }

    /** How many of the event's {@code fields} fields belong to its result. */
    int resultFields(int fields) {
        long count = environment.number(TraceMetadata.eventKey(evenId(), TraceMetadata.RESULT_FIELDS_KEY));
        return count < 0 || count > fields ? 0 : (int) count;
    }

    String resultFormat() {
        return note(evenId(), TraceMetadata.RESULT_FORMAT_KEY);
    }

    private long instantId() {
        return event.id() & -EventType.IDS_PER_TYPE;
    }

    private long evenId() {
        return event.id() & ~EventLayout.WITH_THREAD_NAME;
    }

    private String note(long id, String key) {
        return environment.isRingmark() ? environment.values().getOrDefault(TraceMetadata.eventKey(id, key), "") : "";
    }
}

package dev.ringmark.eventlist;

import dev.ringmark.format.EventLevel;
import dev.ringmark.format.EventType;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one definition, wherever that comes from.
 *
 * @param format empty for a tracepoint
 * @param recordClass the binary name of a tracepoint's record; empty for a marker
 * @param probesOnly the components of the record that no recording stores
 * @param unknown the attributes that are computed at run time, and so may differ from what this holds
 */
public record ListedEvent(
        String name,
        String format,
        String recordClass,
        List<ListedField> fields,
        List<Component> probesOnly,
        EventLevel level,
        String description,
        @Nullable Duration threshold,
        Set<Aspect> unknown) {

    /** A component of a record, with its Java type. */
    public record Component(String name, String type) {}

    /** What the attributes of a definition can set. */
    public enum Aspect {
        LEVEL,
        DESCRIPTION,
        UNITS,
        THRESHOLD;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public ListedEvent {
        fields = List.copyOf(fields);
        probesOnly = List.copyOf(probesOnly);
        unknown = Collections.unmodifiableSortedSet(new TreeSet<>(unknown));
    }

    public static ListedEvent marker(EventType type) {
        return tracepoint(type, "", List.of());
    }

    public static ListedEvent tracepoint(EventType type, String recordClass, List<Component> probesOnly) {
        List<ListedField> fields = ListedField.flatten("", type.fields());
        return new ListedEvent(
                type.name(),
                type.format(),
                recordClass,
                fields,
                probesOnly,
                type.level(),
                type.description(),
                null,
                Set.of());
    }

    public ListedEvent withThreshold(@Nullable Duration least) {
        return new ListedEvent(name, format, recordClass, fields, probesOnly, level, description, least, unknown);
    }

    public ListedEvent withUnknown(Set<Aspect> aspects) {
        return new ListedEvent(name, format, recordClass, fields, probesOnly, level, description, threshold, aspects);
    }

    public boolean isMarker() {
        return recordClass.isEmpty();
    }

    public String kind() {
        return isMarker() ? "marker" : "tracepoint";
    }

    public String levelLabel() {
        return unknown.contains(Aspect.LEVEL) ? "unknown" : level.label();
    }

    /** The recorded fields, such as {@code (int64 id, string symbol)}. */
    public String fieldSummary() {
        return fields.stream()
                .map(field -> field.type() + " " + field.name())
                .collect(Collectors.joining(", ", "(", ")"));
    }

    /** What two definitions of one name must share: a marker's format, or a tracepoint's recorded fields. */
    public String signature() {
        return isMarker() ? '"' + format + '"' : fieldSummary();
    }
}

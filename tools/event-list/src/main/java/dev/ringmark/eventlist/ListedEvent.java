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
 * @param resultType without a record class if it comes from a running process, which does not tell it
 * @param resultFields what its spans get at their end
 * @param probesOnly the components of its records that no recording stores
 * @param unknown the attributes that are computed at run time, and so may differ from what this holds
 */
public record ListedEvent(
        String name,
        String format,
        String recordClass,
        List<ListedField> fields,
        ResultType resultType,
        List<ListedField> resultFields,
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
        THRESHOLD,
        RESULT;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public ListedEvent {
        fields = List.copyOf(fields);
        resultFields = List.copyOf(resultFields);
        probesOnly = List.copyOf(probesOnly);
        unknown = Collections.unmodifiableSortedSet(new TreeSet<>(unknown));
    }

    public static ListedEvent marker(EventType type) {
        return tracepoint(type, "", "", List.of());
    }

    public static ListedEvent tracepoint(
            EventType type, String recordClass, String resultClass, List<Component> probesOnly) {
        return new ListedEvent(
                type.name(),
                type.format(),
                recordClass,
                ListedField.flatten("", type.fields()),
                new ResultType(type.result().format(), resultClass),
                ListedField.flatten("", type.result().fields()),
                probesOnly,
                type.level(),
                type.description(),
                null,
                Set.of());
    }

    public ListedEvent withThreshold(@Nullable Duration least) {
        return new ListedEvent(
                name,
                format,
                recordClass,
                fields,
                resultType,
                resultFields,
                probesOnly,
                level,
                description,
                least,
                unknown);
    }

    public ListedEvent withUnknown(Set<Aspect> aspects) {
        return new ListedEvent(
                name,
                format,
                recordClass,
                fields,
                resultType,
                resultFields,
                probesOnly,
                level,
                description,
                threshold,
                aspects);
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

    public boolean isResultKnown() {
        return !unknown.contains(Aspect.RESULT);
    }

    /** The recorded fields and any result, such as {@code (int64 id, string symbol) -> (int32? status)}. */
    public String fieldSummary() {
        return summaryOf(fields) + (resultFields.isEmpty() ? "" : " -> " + summaryOf(resultFields));
    }

    /** What two definitions of one name must share: a marker's formats, or a tracepoint's recorded fields. */
    public String signature() {
        return ownSignature() + resultSignature();
    }

    /** Whether their signatures differ for certain. */
    public boolean contradicts(ListedEvent other) {
        return !ownSignature().equals(other.ownSignature())
                || (isResultKnown()
                        && other.isResultKnown()
                        && !resultSignature().equals(other.resultSignature()));
    }

    /** Such as {@code (int64 id, string symbol)}. */
    public static String summaryOf(List<ListedField> fields) {
        return fields.stream()
                .map(field -> field.type() + " " + field.name())
                .collect(Collectors.joining(", ", "(", ")"));
    }

    private String ownSignature() {
        return isMarker() ? '"' + format + '"' : summaryOf(fields);
    }

    private String resultSignature() {
        if (resultFields.isEmpty()) {
            return "";
        }
        return " with the result " + (isMarker() ? '"' + resultType.format() + '"' : summaryOf(resultFields));
    }
}

package dev.ringmark.system.support;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One line of {@code ringmark print --format json}.
 *
 * @param traceId null outside a request
 * @param span null for an instant
 * @param stack null if it was recorded without one
 * @param fields in order; each a {@code Long}, a {@code BigInteger} if no long holds it, a {@code Double}, a
 *     {@code Boolean}, a {@code String}, null, or a {@code List} or {@code Map} of these
 */
public record Event(
        long timeNs,
        String name,
        long pid,
        long tid,
        String thread,
        String level,
        String traceId,
        SpanKeys span,
        List<String> stack,
        Map<String, Object> fields) {
    static final ObjectMapper JSON = new ObjectMapper();

    /** The phase is {@code begin}, {@code end} or {@code whole}. A beginning has no duration and no failure. */
    public record SpanKeys(String id, String phase, Long durationNs, String failure) {
        static SpanKeys of(JsonNode span) {
            String id = span.required("id").textValue();
            String phase = span.required("phase").textValue();
            return phase.equals("begin")
                    ? new SpanKeys(id, phase, null, null)
                    : new SpanKeys(
                            id,
                            phase,
                            span.required("duration_ns").longValue(),
                            span.required("failure").textValue());
        }
    }

    public static Event parse(String line) {
        try {
            JsonNode event = JSON.readTree(line);
            return new Event(
                    nanosOf(event.required("time").textValue()),
                    event.required("name").textValue(),
                    event.required("pid").longValue(),
                    event.required("tid").longValue(),
                    event.required("thread").textValue(),
                    event.required("level").textValue(),
                    event.path("trace_id").textValue(),
                    event.has("span") ? SpanKeys.of(event.get("span")) : null,
                    event.has("stack")
                            ? event.get("stack")
                                    .valueStream()
                                    .map(JsonNode::textValue)
                                    .toList()
                            : null,
                    membersOf(event.required("fields")));
        } catch (IOException e) {
            throw new AssertionError("not JSON: " + line, e);
        }
    }

    static long nanosOf(String time) {
        return Duration.between(Instant.EPOCH, Instant.parse(time)).toNanos();
    }

    public long number(String field) {
        return (Long) fields.get(field);
    }

    /** A field that holds an instant, as nanoseconds since 1970. */
    public long instantNs(String field) {
        return nanosOf((String) fields.get(field));
    }

    public List<Object> values() {
        return new ArrayList<>(fields.values());
    }

    /** That of its span, or {@code instant}. */
    public String phase() {
        return span == null ? "instant" : span.phase();
    }

    private static Map<String, Object> membersOf(JsonNode object) {
        Map<String, Object> members = new LinkedHashMap<>();
        object.properties().forEach(member -> members.put(member.getKey(), valueOf(member.getValue())));
        return members;
    }

    private static Object valueOf(JsonNode value) {
        if (value.isIntegralNumber() && value.canConvertToLong()) {
            return value.longValue();
        } else if (value.isNumber()) {
            return value.numberValue();
        } else if (value.isBoolean()) {
            return value.booleanValue();
        } else if (value.isArray()) {
            return value.valueStream().map(Event::valueOf).toList();
        } else if (value.isObject()) {
            return membersOf(value);
        }
        return value.textValue();
    }
}

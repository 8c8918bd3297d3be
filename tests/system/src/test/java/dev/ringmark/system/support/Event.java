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
 * @param fields in order; each a {@code Long}, a {@code BigInteger} if no long holds it, a {@code Double}, a
 *     {@code Boolean}, a {@code String} or null
 */
public record Event(long timeNs, String name, long pid, long tid, String thread, Map<String, Object> fields) {
    static final ObjectMapper JSON = new ObjectMapper();

    static Event parse(String line) {
        try {
            JsonNode event = JSON.readTree(line);
            Map<String, Object> fields = new LinkedHashMap<>();
            event.required("fields")
                    .properties()
                    .forEach(field -> fields.put(field.getKey(), valueOf(field.getValue())));
            return new Event(
                    nanosOf(event.required("time").textValue()),
                    event.required("name").textValue(),
                    event.required("pid").longValue(),
                    event.required("tid").longValue(),
                    event.required("thread").textValue(),
                    fields);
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

    public List<Object> values() {
        return new ArrayList<>(fields.values());
    }

    private static Object valueOf(JsonNode value) {
        if (value.isIntegralNumber() && value.canConvertToLong()) {
            return value.longValue();
        } else if (value.isNumber()) {
            return value.numberValue();
        } else if (value.isBoolean()) {
            return value.booleanValue();
        }
        return value.textValue();
    }
}

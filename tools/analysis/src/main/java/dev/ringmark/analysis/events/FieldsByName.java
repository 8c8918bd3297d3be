package dev.ringmark.analysis.events;

import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.ValueVisitor;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Takes the outermost fields of an event as objects. What is nested or binary counts as null. */
final class FieldsByName implements ValueVisitor {
    private final Map<String, @Nullable Object> values = new HashMap<>();
    private String name = "";
    private int depth;

    FieldsByName(EventCursor event) {
        event.visitFields(this);
    }

    @Nullable
    Object get(String field) {
        return values.get(field);
    }

    @Nullable
    String text(String field) {
        return values.get(field) instanceof String text ? text : null;
    }

    long number(String field, long otherwise) {
        return values.get(field) instanceof Long number ? number : otherwise;
    }

    static boolean has(EventDefinition definition, String field) {
        return definition.fields().stream().anyMatch(declared -> declared.name().equals(field));
    }

    @Override
    public void name(String next) {
        name = next;
    }

    @Override
    public void integer(long value, boolean signed) {
        put(value);
    }

    @Override
    public void binary32(float value) {
        put(value);
    }

    @Override
    public void binary64(double value) {
        put(value);
    }

    @Override
    public void bool(boolean value) {
        put(value);
    }

    @Override
    public void label(String label) {
        put(label);
    }

    @Override
    public void text(byte[] bytes, int offset, int length) {
        put(new String(bytes, offset, length, StandardCharsets.UTF_8));
    }

    @Override
    public void nullValue() {}

    @Override
    public void uuid(long high, long low) {
        put(new UUID(high, low));
    }

    @Override
    public void instant(long epochSeconds, int nanos) {
        put(Instant.ofEpochSecond(epochSeconds, nanos));
    }

    @Override
    public void duration(long seconds, int nanos) {
        put(Duration.ofSeconds(seconds, nanos));
    }

    @Override
    public void bytes(byte[] bytes, int offset, int length, long cut) {}

    @Override
    public void beginStruct() {
        depth++;
    }

    @Override
    public void endStruct() {
        depth--;
    }

    @Override
    public void beginArray() {
        depth++;
    }

    @Override
    public void endArray(long cut) {
        depth--;
    }

    private void put(Object value) {
        if (depth == 0) {
            values.put(name, value);
        }
    }
}

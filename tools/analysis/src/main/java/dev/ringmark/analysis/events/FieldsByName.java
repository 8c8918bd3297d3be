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
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes the outermost fields of an event as objects. What is nested or binary counts as null, except an array of integers. */
final class FieldsByName implements ValueVisitor {
    private final Map<String, @Nullable Object> values = new HashMap<>();
    private String name = "";
    private int depth;
    private IntStream.@Nullable Builder items;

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

    /** In nanoseconds since 1970, or {@link EventCursor#UNKNOWN}. */
    long timeNs(String field) {
        return values.get(field) instanceof Instant time && time.isAfter(Instant.EPOCH)
                ? TimeUnit.NANOSECONDS.convert(Duration.between(Instant.EPOCH, time))
                : EventCursor.UNKNOWN;
    }

    /** The field is a signed Java {@code int}, while an event's own thread id is unsigned. */
    long threadId(String field) {
        return values.get(field) instanceof Long id ? id & 0xFFFF_FFFFL : EventCursor.UNKNOWN;
    }

    int[] integers(String field) {
        return values.get(field) instanceof int[] items ? items : new int[0];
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
        if (items != null) {
            items.add((int) value);
        } else {
            put(value);
        }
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
        items = depth == 0 ? IntStream.builder() : null;
        depth++;
    }

    @Override
    public void endArray(long cut) {
        depth--;
        if (items != null) {
            put(items.build().toArray());
            items = null;
        }
    }

    private void put(Object value) {
        if (depth == 0) {
            values.put(name, value);
        }
    }
}

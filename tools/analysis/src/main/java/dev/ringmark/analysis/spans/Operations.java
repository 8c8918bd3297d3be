package dev.ringmark.analysis.spans;

import dev.ringmark.analysis.ByIndex;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.FieldValue;
import dev.ringmark.decoder.ValueType;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Reads the operations of one cursor's spans, from the fields that their definitions name or that the user chose. */
public final class Operations {
    private static final int MAX_VALUE_CHARS = 300;

    private record Key(String name, FieldValue value) {}

    private record Kind(Operation plain, List<Key> keys) {}

    private final List<String> chosen;
    private final ByIndex<EventDefinition, Kind> kinds;
    private final Set<String> namesWithChosen = new HashSet<>();

    /** A span that has any of the {@code chosen} fields goes by those, in place of what its definition names. */
    public Operations(EventCursor cursor, List<String> chosen) {
        this.chosen = chosen;
        for (EventDefinition definition : chosen.isEmpty() ? List.<EventDefinition>of() : cursor.definitions()) {
            if (chosen.stream().anyMatch(field -> has(definition, field))) {
                namesWithChosen.add(definition.name());
            }
        }
        kinds = new ByIndex<>(this::kindOf);
    }

    /** Takes a nested record's field as in {@code order.kind}. */
    public static boolean has(EventDefinition definition, String field) {
        return definition.spanPart() != null && has(definition.fields(), field);
    }

    /** Whether anything names fields for that kind of span. */
    public boolean isNamed(EventDefinition definition) {
        return !definition.operation().isEmpty() || namesWithChosen.contains(definition.name());
    }

    /** As far as the event that the cursor is at tells it. */
    public Operation of(EventCursor event) {
        return complete(
                kinds.get(event.definition().index(), event.definition()).plain(), event);
    }

    /** Adds what an end tells to what its beginning did. */
    public Operation complete(Operation begun, EventCursor event) {
        List<Key> keys =
                kinds.get(event.definition().index(), event.definition()).keys();
        if (keys.isEmpty()) {
            return begun;
        }
        String label = begun.label();
        for (int i = 0; i < keys.size(); i++) {
            String text = textOf(keys.get(i), event);
            label = label.isEmpty() ? text : text.isEmpty() ? label : label + " " + text;
        }
        return new Operation(begun.name(), label);
    }

    /** Long values that differ only towards their ends stay apart, by a hash. */
    public static String shortened(String text) {
        return text.length() <= MAX_VALUE_CHARS
                ? text
                : text.substring(0, text.offsetByCodePoints(0, text.codePointCount(0, MAX_VALUE_CHARS) - 1)) + "… #"
                        + HexFormat.of().toHexDigits(text.hashCode());
    }

    private Kind kindOf(EventDefinition definition) {
        List<String> fields = namesWithChosen.contains(definition.name()) ? chosen : definition.operation();
        return new Kind(
                new Operation(SpanName.of(definition), ""),
                fields.stream()
                        .filter(field -> has(definition, field))
                        .map(field -> new Key(field, new FieldValue(field)))
                        .toList());
    }

    private static boolean has(List<EventDefinition.Field> fields, String path) {
        for (EventDefinition.Field field : fields) {
            if (field.type() instanceof ValueType.Struct struct
                    ? path.startsWith(field.name() + ".")
                            && has(struct.fields(), path.substring(field.name().length() + 1))
                    : field.name().equals(path) && !(field.type() instanceof ValueType.Array)) {
                return true;
            }
        }
        return false;
    }

    /** Text stands alone, and a number needs its name to mean anything. */
    private static String textOf(Key key, EventCursor event) {
        FieldValue value = key.value();
        return switch (value.read(event)) {
            case TEXT -> shortened(String.valueOf(value.text()));
            case SIGNED -> Objects.requireNonNullElse(value.text(), key.name() + "=" + value.integer());
            case UNSIGNED ->
                Objects.requireNonNullElse(value.text(), key.name() + "=" + Long.toUnsignedString(value.integer()));
            case BINARY32 -> key.name() + "=" + (float) value.real();
            case BINARY64 -> key.name() + "=" + value.real();
            case BOOLEAN -> key.name() + "=" + (value.integer() != 0);
            case DURATION -> key.name() + "=" + value.duration();
            case ABSENT, NULL, BYTES, COMPOUND -> "";
        };
    }
}

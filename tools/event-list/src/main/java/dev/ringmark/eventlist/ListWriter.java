package dev.ringmark.eventlist;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Writes an event list. Unlike {@code Properties.store}, it gives the same bytes each time, so builds are reproducible.
 */
public final class ListWriter {
    static final String VERSION = "1";

    private final StringBuilder text = new StringBuilder();

    private ListWriter() {}

    public static byte[] bytesOf(ClassList list) {
        ListWriter writer = new ListWriter();
        writer.write(list);
        return writer.text.toString().getBytes(StandardCharsets.US_ASCII);
    }

    private void write(ClassList list) {
        put("version", VERSION);
        put("class", list.className());
        put("source", list.sourceFile());
        each("event", list.definitions(), this::writeDefinition);
        each("dynamic", list.dynamicLines(), (key, line) -> put(key + "line", line));
        each("span", list.spans(), (key, name) -> put(key + "name", name));
        each("variable", list.variables().entrySet(), (key, variable) -> {
            put(key + "field", variable.getKey());
            if (variable.getValue() instanceof ClassList.Defined defined) {
                put(key + "name", defined.name());
                put(key + "format", defined.format());
                if (ResultType.NONE.equals(defined.result())) {
                    put(key + "no_result", true);
                } else if (defined.result() != null) {
                    writeResultType(key, defined.result());
                }
            } else if (variable.getValue() instanceof ClassList.Alias alias) {
                put(key + "alias", alias.variable());
            }
        });
        put("end", true);
    }

    private void writeDefinition(String key, ClassList.Definition definition) {
        ListedEvent event = definition.event();
        put(key + "name", event.name());
        put(key + "kind", event.kind());
        put(key + "line", definition.line());
        put(key + (event.isMarker() ? "format" : "record"), event.isMarker() ? event.format() : event.recordClass());
        put(key + "level", event.level().label());
        putUnlessEmpty(key + "description", event.description());
        put(key + "threshold", event.threshold());
        putUnlessEmpty(
                key + "unknown",
                event.unknown().stream().map(ListedEvent.Aspect::label).collect(Collectors.joining(",")));
        each(key + "field", event.fields(), this::writeField);
        writeResultType(key, event.resultType());
        each(key + "result_field", event.resultFields(), this::writeField);
        each(key + "probes_only", event.probesOnly(), (inner, component) -> {
            put(inner + "name", component.name());
            put(inner + "type", component.type());
        });
    }

    private void writeField(String key, ListedField field) {
        put(key + "name", field.name());
        put(key + "type", field.type());
        putUnlessEmpty(key + "unit", field.unit());
    }

    private void writeResultType(String key, ResultType type) {
        putUnlessEmpty(key + "result_format", type.format());
        putUnlessEmpty(key + "result_record", type.recordClass());
    }

    private static <T> void each(String key, Iterable<T> items, BiConsumer<String, T> write) {
        int index = 0;
        for (T item : items) {
            write.accept(key + "." + index++ + ".", item);
        }
    }

    private void putUnlessEmpty(String key, String value) {
        put(key, value.isEmpty() ? null : value);
    }

    private void put(String key, @Nullable Object value) {
        if (value == null) {
            return;
        }
        text.append(key).append('=');
        String raw = value.toString();
        for (int i = 0; i < raw.length(); i++) {
            char c = raw.charAt(i);
            if (c < ' ' || c > '~' || c == '\\' || (c == ' ' && i == 0)) {
                text.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                text.append(c);
            }
        }
        text.append('\n');
    }
}

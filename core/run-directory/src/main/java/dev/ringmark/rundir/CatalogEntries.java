package dev.ringmark.rundir;

import dev.ringmark.format.EventLevel;
import dev.ringmark.format.EventType;
import dev.ringmark.format.Field;
import dev.ringmark.format.FieldType;
import dev.ringmark.format.RecordedType;
import dev.ringmark.format.SpanResult;
import dev.ringmark.options.EventOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;

/** Converts event types to and from catalog entries. */
final class CatalogEntries {
    private static final String STACK_CONTEXT = "stack";

    /** Goes in the position of a field's type, so that a release without span results rejects the entry. */
    private static final String RESULT = "result";

    private static final String RESULT_FORMAT = "result_format";

    private CatalogEntries() {}

    static KeyValues toEntry(RecordedType recorded) {
        EventType type = recorded.type();
        KeyValues entry = new KeyValues()
                .with("id", type.id())
                .with("name", type.name())
                .with("format", type.format())
                .with("level", type.level().label());
        if (!type.description().isEmpty()) {
            entry.with("description", type.description());
        }
        if (recorded.withTraceId()) {
            entry.with("context", EventOptions.TRACE_ID_CONTEXT);
        }
        if (recorded.withStack()) {
            entry.with("context", STACK_CONTEXT);
        }
        if (recorded.hasThreshold()) {
            entry.with("threshold_ns", recorded.thresholdNs());
        }
        if (!type.result().format().isEmpty()) {
            entry.with(RESULT_FORMAT, type.result().format());
        }
        for (Field field : type.fields()) {
            entry.with("field", wordsFor(field));
        }
        for (Field field : type.result().fields()) {
            entry.with("field", field.name() + " " + RESULT + " " + wordsFor(field.type()));
        }
        for (Field field : type.allFields()) {
            if (!field.unit().isEmpty()) {
                entry.with("unit", field.name() + " " + field.unit());
            }
        }
        return entry.withAll("operation", type.operation());
    }

    static RecordedType fromEntry(KeyValues entry, Path file) throws IOException {
        try {
            return fromEntry(entry);
        } catch (IllegalArgumentException
                | IndexOutOfBoundsException
                | NoSuchElementException
                | ArithmeticException e) {
            throw new IOException(file + " has a wrong declaration: " + e, e);
        }
    }

    private static RecordedType fromEntry(KeyValues entry) throws IOException {
        List<Field> fields = new ArrayList<>();
        List<Field> results = new ArrayList<>();
        for (String field : entry.all("field")) {
            List<String> words = List.of(field.split(" ", -1));
            if (words.get(1).equals(RESULT)) {
                results.add(new Field(words.get(0), typeFrom(words.listIterator(2), 0)));
            } else {
                fields.add(fieldFrom(words.iterator(), 0));
            }
        }
        Map<String, String> units = new HashMap<>();
        for (String unit : entry.all("unit")) {
            String[] nameAndUnit = unit.split(" ", 2);
            units.put(nameAndUnit[0], nameAndUnit[1]);
        }
        List<String> context = entry.all("context");
        if (!List.of(EventOptions.TRACE_ID_CONTEXT, STACK_CONTEXT).containsAll(context)) {
            throw new IllegalArgumentException("this release does not know the context " + context);
        }
        EventType type = new EventType(
                Math.toIntExact(entry.number("id")),
                entry.text("name"),
                entry.text("format"),
                fields,
                EventLevel.parse(entry.text("level")),
                entry.all("description").isEmpty() ? "" : entry.text("description"),
                new SpanResult(entry.all(RESULT_FORMAT).isEmpty() ? "" : entry.text(RESULT_FORMAT), results));
        boolean hasThreshold = !entry.all("threshold_ns").isEmpty();
        return new RecordedType(
                type.withUnits(units).withOperation(entry.all("operation")),
                context.contains(EventOptions.TRACE_ID_CONTEXT),
                context.contains(STACK_CONTEXT),
                hasThreshold ? entry.number("threshold_ns") : RecordedType.NO_THRESHOLD);
    }

    private static String wordsFor(Field field) {
        return field.name() + " " + wordsFor(field.type());
    }

    private static String wordsFor(FieldType type) {
        if (type instanceof FieldType.Int integer) {
            return (integer.signed() ? "signed " : "unsigned ")
                    + integer.fixedBytes()
                    + (integer.bigEndian() ? " be " : " le ")
                    + integer.base();
        } else if (type instanceof FieldType.Real real) {
            return "real " + real.fixedBytes();
        } else if (type instanceof FieldType.Boxed boxed) {
            return "boxed " + wordsFor(boxed.value());
        } else if (type instanceof FieldType.Array array) {
            return "array " + wordsFor(array.element());
        } else if (type instanceof FieldType.Pair pair) {
            return pair.option();
        } else if (type instanceof FieldType.Struct struct) {
            StringBuilder words = new StringBuilder("record " + struct.fields().size());
            for (Field field : struct.fields()) {
                words.append(' ').append(wordsFor(field));
            }
            return words.toString();
        }
        return type instanceof FieldType.Bool ? "bool" : "text";
    }

    private static Field fieldFrom(Iterator<String> words, int depth) {
        return new Field(words.next(), typeFrom(words, depth));
    }

    private static FieldType typeFrom(Iterator<String> words, int depth) {
        // The deepest record may still hold a box or an array.
        if (depth > FieldType.Struct.MAX_DEPTH + 1) {
            throw new IllegalArgumentException("its types are nested too deeply");
        }
        String kind = words.next();
        return switch (kind) {
            case "signed", "unsigned" ->
                new FieldType.Int(
                        Integer.parseInt(words.next()),
                        kind.equals("signed"),
                        words.next().equals("be"),
                        Integer.parseInt(words.next()));
            case "real" -> new FieldType.Real(Integer.parseInt(words.next()));
            case "bool" -> FieldType.BOOL;
            case "text" -> FieldType.TEXT;
            case "uuid" -> FieldType.Pair.UUID;
            case "instant" -> FieldType.Pair.INSTANT;
            case "duration" -> FieldType.Pair.DURATION;
            case "boxed" -> new FieldType.Boxed(typeFrom(words, depth + 1));
            case "array" -> new FieldType.Array(typeFrom(words, depth + 1));
            case "record" -> structFrom(words, depth + 1);
            default -> throw new IllegalArgumentException("this release does not know the type " + kind);
        };
    }

    private static FieldType structFrom(Iterator<String> words, int depth) {
        List<Field> fields = new ArrayList<>();
        for (int count = Integer.parseInt(words.next()); count > 0; count--) {
            fields.add(fieldFrom(words, depth));
        }
        return new FieldType.Struct(fields);
    }
}

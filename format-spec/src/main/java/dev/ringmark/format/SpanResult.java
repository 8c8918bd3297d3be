package dev.ringmark.format;

import java.util.ArrayList;
import java.util.List;

/**
 * The fields that a span gets when it ends. Each can be null, since a span may end without them.
 *
 * @param format how a marker's are shown; empty for a tracepoint's
 */
public record SpanResult(String format, List<Field> fields) {
    public static final SpanResult NONE = new SpanResult("", List.of());

    public SpanResult {
        fields = List.copyOf(fields);
        if (format.indexOf('\0') >= 0) {
            throw new IllegalArgumentException("the result's format holds a NUL character");
        }
    }

    /**
     * Makes the fields of a format or a record nullable.
     *
     * @param earlier the fields that the span begins with, which keep their names where the result repeats one
     */
    public static SpanResult of(String format, List<Field> given, List<Field> earlier) {
        FieldNames names = new FieldNames();
        for (Field field : earlier) {
            names.claim(field.name());
        }
        List<Field> fields = new ArrayList<>();
        for (Field field : given) {
            FieldType type = field.type();
            boolean nullable = type instanceof FieldType.Text || type instanceof FieldType.MaybeNull;
            fields.add(new Field(names.claim(field.name()), nullable ? type : new FieldType.Boxed(type), field.unit()));
        }
        return new SpanResult(format, fields);
    }
}

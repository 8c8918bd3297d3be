package dev.ringmark.format;

import java.util.List;
import java.util.Locale;

/** The events that a span is written as. Each has its own id, and its own fields in front of the definition's. */
public enum SpanPart {
    /** The span's id, then the definition's fields. */
    BEGIN(2),
    /** The span's id, its duration and its failure, then the fields of the definition's result. */
    END(4),
    /** In place of both, under a threshold: the id, duration and failure, the definition's fields, and its result's. */
    WHOLE(6);

    private static final FieldType ID = new FieldType.Int(Long.BYTES, false, false, 16);
    private static final Field DURATION = new Field("duration_ns", new FieldType.Int(Long.BYTES, false, false, 10));
    private static final Field FAILURE = new Field("failure", FieldType.TEXT);

    private final int idOffset;

    SpanPart(int idOffset) {
        this.idOffset = idOffset;
    }

    public int eventId(EventType type) {
        return type.id() + idOffset;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** What follows the {@link #leadingFields}. */
    public List<Field> fieldsOf(EventType type) {
        return this == BEGIN ? type.fields() : this == END ? type.result().fields() : type.allFields();
    }

    /** The names tell the parts apart in readers that know nothing of spans. */
    public List<Field> leadingFields() {
        return switch (this) {
            case BEGIN -> List.of(new Field("span_begin", ID));
            case END -> List.of(new Field("span_end", ID), DURATION, FAILURE);
            case WHOLE -> List.of(new Field("span", ID), DURATION, FAILURE);
        };
    }
}

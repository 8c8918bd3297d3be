package dev.ringmark.recorder.writer;

import dev.ringmark.format.Field;
import dev.ringmark.format.FieldType;
import dev.ringmark.recorder.bytecode.Label;
import dev.ringmark.recorder.bytecode.MethodBuilder;
import dev.ringmark.recorder.bytecode.Methods;
import dev.ringmark.recorder.bytecode.Variable;
import dev.ringmark.recorder.values.RecordShape;
import dev.ringmark.spi.ArgumentKinds;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Method;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Unpacks a tracepoint's record. Its components are read in the method that is inlined into the caller, so that escape
 * analysis can remove the record and any nested ones.
 */
final class RecordArguments implements Arguments {
    /** A method has 255 parameter slots for a span's fields and its result together. A wider record is passed whole. */
    private static final int MAX_CARRIED_SLOTS = 110;

    private static final Method CHECK = Methods.of(RecordArguments.class, "check");
    private static final Method TEXT_OF = Methods.of(RecordArguments.class, "textOf");
    private static final Method FIRST_OF = Methods.of(RecordArguments.class, "firstOf");
    private static final Method SECOND_OF = Methods.of(RecordArguments.class, "secondOf");
    private static final Method DOUBLE_BITS = Methods.of(Double.class, "doubleToRawLongBits", double.class);
    private static final Method FLOAT_BITS = Methods.of(Float.class, "floatToRawIntBits", float.class);

    private final RecordShape shape;
    private final List<Field> fields;
    private final Variable kinds;
    private final Variable record;
    private final boolean nullable;
    private final Map<String, FieldVariables> values;
    private final boolean isTakenApart;

    /** {@code fields} come from the event type, where a result's may be renamed and boxed. */
    RecordArguments(RecordShape shape, List<Field> fields, Parameters parameters, boolean nullable, boolean recorded) {
        this.shape = shape;
        this.fields = fields;
        this.nullable = nullable;
        kinds = parameters.kinds;
        record = parameters.objects.get(0);
        values = valuesOf(fields, shape.parts());
        int slots = 0;
        for (Variable variable : FieldVariables.variablesOf(values)) {
            slots += variable.slots();
        }
        isTakenApart = recorded && slots <= MAX_CARRIED_SLOTS;
    }

    @Override
    public List<Variable> recordedVariables() {
        return isTakenApart ? FieldVariables.variablesOf(values) : List.of(record);
    }

    @Override
    public List<Variable> probed() {
        return List.of(record);
    }

    @Override
    public void accept(MethodBuilder code) {
        code.call(CHECK, shape.type(), kinds, record, nullable);
        if (isTakenApart) {
            read(code);
        }
    }

    @Override
    public Map<String, FieldVariables> values(MethodBuilder code) {
        if (!isTakenApart) {
            for (Variable variable : FieldVariables.variablesOf(values)) {
                code.clear(variable);
            }
            read(code);
        }
        return values;
    }

    @Override
    public void pushForProbes(MethodBuilder code) {
        code.push(record);
    }

    private static Map<String, FieldVariables> valuesOf(List<Field> fields, List<RecordShape.Part> parts) {
        Map<String, FieldVariables> values = new LinkedHashMap<>();
        for (int i = 0; i < fields.size(); i++) {
            values.put(fields.get(i).name(), valueOf(fields.get(i).type(), parts.get(i)));
        }
        return values;
    }

    private static FieldVariables valueOf(FieldType type, RecordShape.Part part) {
        if (type instanceof FieldType.Text) {
            boolean isChar = part.getter().type().returnType() == char.class;
            return new FieldVariables.Text(new Variable(Object.class), isChar ? new Variable(long.class) : null);
        } else if (type instanceof FieldType.Array) {
            return new FieldVariables.Elements(new Variable(Object.class));
        } else if (type instanceof FieldType.Struct struct) {
            return new FieldVariables.Tagged(new Variable(boolean.class), valuesOf(struct.fields(), part.nested()));
        } else if (type instanceof FieldType.MaybeNull) {
            Map<String, FieldVariables> parts = new LinkedHashMap<>();
            for (Field field : FieldVariables.Tagged.partsOf(type)) {
                parts.put(field.name(), new FieldVariables.Scalar(new Variable(long.class)));
            }
            return new FieldVariables.Tagged(new Variable(boolean.class), parts);
        }
        return new FieldVariables.Scalar(new Variable(long.class));
    }

    private void read(MethodBuilder code) {
        Label done = code.label();
        if (nullable) {
            code.jumpIfNull(true, record, done);
        }
        read(code, record, fields, shape.parts(), values);
        code.place(done);
    }

    private static void read(
            MethodBuilder code,
            Variable record,
            List<Field> fields,
            List<RecordShape.Part> parts,
            Map<String, FieldVariables> values) {
        for (int i = 0; i < fields.size(); i++) {
            MethodHandle getter = parts.get(i).getter();
            Class<?> type = getter.type().returnType();
            FieldVariables value =
                    Objects.requireNonNull(values.get(fields.get(i).name()));
            Label next = code.label();
            code.call(getter.asType(getter.type().erase()), record);
            if (type.isPrimitive()) {
                storePrimitive(code, type, value);
            } else if (value instanceof FieldVariables.Text text) {
                if (type.isEnum()) {
                    code.call(TEXT_OF);
                }
                code.store(text.text());
            } else if (value instanceof FieldVariables.Elements elements) {
                code.store(elements.array());
            } else {
                Variable component = new Variable(Object.class);
                code.store(component);
                code.jumpIfNull(true, component, next);
                readParts(code, component, parts.get(i), (FieldVariables.Tagged) value);
            }
            code.place(next);
        }
    }

    private static void storePrimitive(MethodBuilder code, Class<?> type, FieldVariables value) {
        if (type == double.class || type == float.class) {
            code.call(type == double.class ? DOUBLE_BITS : FLOAT_BITS);
        }
        if (type != long.class && type != double.class) {
            code.intToLong();
        }
        if (value instanceof FieldVariables.Text text) {
            code.store(Objects.requireNonNull(text.bits()));
            code.assign(text.text(), PrimitiveText.CODE_POINT);
        } else if (value instanceof FieldVariables.Tagged box) {
            code.store(((FieldVariables.Scalar) box.part(FieldVariables.Tagged.CONTENT)).bits());
            code.assign(box.present(), true);
        } else {
            code.store(((FieldVariables.Scalar) value).bits());
        }
    }

    private static void readParts(
            MethodBuilder code, Variable component, RecordShape.Part part, FieldVariables.Tagged value) {
        code.assign(value.present(), true);
        if (part.field().type() instanceof FieldType.Struct struct) {
            read(code, component, struct.fields(), part.nested(), value.parts());
            return;
        }
        Method reader = value.parts().size() == 1 ? Boxes.BITS_OF : FIRST_OF;
        for (FieldVariables scalar : value.parts().values()) {
            code.call(reader, component);
            code.store(((FieldVariables.Scalar) scalar).bits());
            reader = SECOND_OF;
        }
    }

    static void check(Class<?> type, int kinds, @Nullable Object record, boolean nullable) throws ArgumentMismatch {
        if (kinds != ArgumentKinds.OBJECT || !(type.isInstance(record) || (nullable && record == null))) {
            throw ArgumentMismatch.ofRecord(type, kinds, record);
        }
    }

    static @Nullable Object textOf(@Nullable Object constant) {
        return constant == null ? null : ((Enum<?>) constant).name();
    }

    /** The first of the {@link FieldType.Pair#parts}. */
    static long firstOf(Object pair) {
        if (pair instanceof UUID uuid) {
            return uuid.getMostSignificantBits();
        }
        return pair instanceof Instant instant ? instant.getEpochSecond() : ((Duration) pair).toSeconds();
    }

    @SuppressWarnings({"JavaInstantGetSecondsGetNano", "JavaDurationGetSecondsGetNano"}) // firstOf has the seconds.
    static long secondOf(Object pair) {
        if (pair instanceof UUID uuid) {
            return uuid.getLeastSignificantBits();
        }
        return pair instanceof Instant instant ? instant.getNano() : ((Duration) pair).getNano();
    }
}

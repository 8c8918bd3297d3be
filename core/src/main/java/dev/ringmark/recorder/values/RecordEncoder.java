package dev.ringmark.recorder.values;

import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodHandles.filterArguments;
import static java.lang.invoke.MethodHandles.insertArguments;

import dev.ringmark.format.Field;
import dev.ringmark.format.FieldType;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stores any record. It is composed of method handles, which the JIT compiler always inlines, so that the record
 * itself is passed to no method and need not be allocated.
 *
 * @param size from the record to the most bytes that it takes
 * @param put from an offset, a buffer, a scratch builder and the record to the offset of its end
 */
public record RecordEncoder(MethodHandle size, MethodHandle put) implements Projection {
    private static final MethodType SIZE = MethodType.methodType(int.class, Object.class);
    private static final MethodType PUT =
            SIZE.insertParameterTypes(0, int.class, ByteBuffer.class, StringBuilder.class);
    private static final MethodType GETTER = MethodType.methodType(Object.class, Object.class);
    private static final int HOLDER = 3;

    private static final MethodHandle SUM = Handles.of(MethodHandles.lookup(), RecordEncoder.class, "sum");
    private static final MethodHandle IS_NULL = Handles.of(MethodHandles.lookup(), RecordEncoder.class, "isNull");
    private static final MethodHandle PUT_TAG = Handles.of(MethodHandles.lookup(), RecordEncoder.class, "putTag");
    private static final MethodHandle PUT_SLOT = Handles.of(MethodHandles.lookup(), RecordEncoder.class, "putSlot");
    private static final MethodHandle SLOT_SIZE = Handles.of(MethodHandles.lookup(), FieldEncoder.class, "maxBytes");
    private static final MethodHandle PUT_ARRAY = Handles.of(MethodHandles.lookup(), ArrayEncoder.class, "put");
    private static final MethodHandle ARRAY_SIZE = Handles.of(MethodHandles.lookup(), ArrayEncoder.class, "maxBytes");

    public static RecordEncoder of(RecordShape shape) {
        return ofParts(shape.parts());
    }

    /** For only some of its fields. */
    public static RecordEncoder of(RecordShape shape, List<Field> kept) {
        return ofParts(keeping(shape.parts(), kept));
    }

    private static List<RecordShape.Part> keeping(List<RecordShape.Part> parts, List<Field> kept) {
        List<RecordShape.Part> result = new ArrayList<>();
        for (RecordShape.Part part : parts) {
            for (Field field : kept) {
                if (field.name().equals(part.field().name())) {
                    List<Field> members = field.type() instanceof FieldType.Struct struct ? struct.fields() : List.of();
                    result.add(new RecordShape.Part(field, part.getter(), keeping(part.nested(), members)));
                }
            }
        }
        return result;
    }

    /** The record as one value, for where it is allocated anyway. */
    @Override
    public Encodable project(Object record) {
        return new Bound(this, record);
    }

    private record Bound(RecordEncoder encoder, Object record) implements Encodable {
        @Override
        public int maxBytes() {
            try {
                return (int) encoder.size().invokeExact(record);
            } catch (Throwable failure) {
                throw new IllegalStateException(failure);
            }
        }

        @Override
        public int put(ByteBuffer out, int offset, StringBuilder scratch) {
            try {
                return (int) encoder.put().invokeExact(offset, out, scratch, record);
            } catch (Throwable failure) {
                throw new IllegalStateException(failure);
            }
        }
    }

    /** Halves the list, which keeps the handles shallow enough to inline. */
    private static RecordEncoder ofParts(List<RecordShape.Part> parts) {
        if (parts.size() <= 1) {
            return parts.isEmpty() ? ofSlot(SlotReader.NONE) : ofPart(parts.get(0));
        }
        int half = parts.size() / 2;
        return ofParts(parts.subList(0, half)).then(ofParts(parts.subList(half, parts.size())));
    }

    private static RecordEncoder ofPart(RecordShape.Part part) {
        FieldType type = part.field().type();
        if (!(type instanceof FieldType.MaybeNull)) {
            return ofSlot(SlotReader.of(type, part.getter()));
        }
        RecordEncoder value;
        if (type instanceof FieldType.Array array) {
            ArrayEncoder encoder = new ArrayEncoder(array.element().fixedBytes());
            value = new RecordEncoder(
                    ARRAY_SIZE.bindTo(encoder), dropArguments(PUT_ARRAY.bindTo(encoder), 2, StringBuilder.class));
        } else {
            value = ofParts(part.nested().isEmpty() ? JdkValues.partsOf(part) : part.nested())
                    .orNull();
        }
        MethodHandle getter = part.getter().asType(GETTER);
        return new RecordEncoder(filterArguments(value.size, 0, getter), filterArguments(value.put, HOLDER, getter));
    }

    private static RecordEncoder ofSlot(SlotReader slot) {
        MethodHandle put = filterArguments(PUT_SLOT.bindTo(slot.encoder()), HOLDER, slot.bits(), slot.text());
        return new RecordEncoder(
                filterArguments(SLOT_SIZE.bindTo(slot.encoder()), 0, slot.text()),
                MethodHandles.permuteArguments(put, PUT, 0, 1, 2, HOLDER, HOLDER));
    }

    private static RecordEncoder tag(int tag) {
        return new RecordEncoder(
                dropArguments(MethodHandles.constant(int.class, 1), 0, Object.class),
                dropArguments(insertArguments(PUT_TAG, 0, tag), 2, StringBuilder.class, Object.class));
    }

    private RecordEncoder then(RecordEncoder next) {
        return new RecordEncoder(
                MethodHandles.permuteArguments(filterArguments(SUM, 0, size, next.size), SIZE, 0, 0),
                MethodHandles.foldArguments(dropArguments(next.put, 1, int.class), put));
    }

    private RecordEncoder orNull() {
        RecordEncoder absent = tag(0);
        RecordEncoder present = tag(1).then(this);
        MethodHandle holderIsNull =
                dropArguments(IS_NULL, 0, PUT.parameterList().subList(0, HOLDER));
        return new RecordEncoder(
                MethodHandles.guardWithTest(IS_NULL, absent.size, present.size),
                MethodHandles.guardWithTest(holderIsNull, absent.put, present.put));
    }

    static int sum(int first, int second) {
        return first + second;
    }

    static boolean isNull(@Nullable Object value) {
        return value == null;
    }

    static int putTag(int tag, int offset, ByteBuffer out) {
        out.put(offset, (byte) tag);
        return offset + 1;
    }

    static int putSlot(
            FieldEncoder encoder, int offset, ByteBuffer out, StringBuilder scratch, long bits, @Nullable Object text) {
        return encoder.put(out, offset, bits, text, scratch);
    }
}

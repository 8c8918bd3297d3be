package dev.ringmark.recorder.values;

import static java.lang.invoke.MethodHandles.lookup;

import dev.ringmark.format.FieldType;
import dev.ringmark.spi.MarkCall;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** Where a filter finds the fields of one definition among the slots of a call. Its handles all take those slots. */
public sealed interface FieldSource {
    /** From the slots to whether they pass. */
    MethodType TEST = MarkCall.TYPE.dropParameterTypes(0, 1).changeReturnType(boolean.class);

    /** Where a record or a {@link SlotValues} travels. */
    int FIRST_OBJECT = MarkCall.MAX_ARGUMENTS;

    /** To the {@code long} that {@link FieldEncoder} takes. */
    MethodHandle bits(int field);

    /** To the object that it takes, or for a field that is {@link FieldType.MaybeNull} to the basic value. */
    MethodHandle object(int field);

    /** Each field has a slot of its own. */
    record Spread() implements FieldSource {
        @Override
        public MethodHandle bits(int field) {
            return fromSlot(field, MethodHandles.identity(long.class));
        }

        @Override
        public MethodHandle object(int field) {
            return fromSlot(FIRST_OBJECT + field, MethodHandles.identity(Object.class));
        }
    }

    /** All fields are in one {@link SlotValues}. */
    record Kept() implements FieldSource {
        @Override
        public MethodHandle bits(int field) {
            return fromValues("bitsAt", field);
        }

        @Override
        public MethodHandle object(int field) {
            return fromValues("textAt", field);
        }

        private static MethodHandle fromValues(String method, int field) {
            MethodHandle read = MethodHandles.insertArguments(Handles.of(lookup(), SlotValues.class, method), 1, field);
            return fromSlot(FIRST_OBJECT, read.asType(read.type().changeParameterType(0, Object.class)));
        }
    }

    /** All fields are in one record. */
    record Whole(RecordShape shape) implements FieldSource {
        @Override
        public MethodHandle bits(int field) {
            return fromSlot(FIRST_OBJECT, reader(field).bits());
        }

        @Override
        public MethodHandle object(int field) {
            if (shape.parts().get(field).field().type() instanceof FieldType.MaybeNull) {
                MethodHandle valueAt =
                        Handles.of(lookup(), RecordShape.class, "valueAt").bindTo(shape);
                return fromSlot(FIRST_OBJECT, MethodHandles.insertArguments(valueAt, 1, field));
            }
            return fromSlot(FIRST_OBJECT, reader(field).text());
        }

        private SlotReader reader(int field) {
            RecordShape.Part part = shape.parts().get(field);
            return SlotReader.of(part.field().type(), part.getter());
        }
    }

    /** Has a handle of one argument take it from among the slots. */
    static MethodHandle fromSlot(int slot, MethodHandle reader) {
        return MethodHandles.permuteArguments(
                reader, TEST.changeReturnType(reader.type().returnType()), slot);
    }
}

package dev.ringmark.recorder.values;

import dev.ringmark.format.FieldType;
import dev.ringmark.spi.EmitCall;
import dev.ringmark.spi.MarkCall;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record of up to four primitives and pieces of text. Spread into the slots of a call, it takes a marker's path at a
 * marker's cost, and the JIT compiler never has to allocate it.
 *
 * @param spreader takes a handle of {@link MarkCall#TYPE} and the record, and calls the one with the other's fields
 */
public record FlatRecord(Slots slots, MethodHandle spreader) {
    /** The kinds of every call that it makes. */
    public static final int KINDS = 0;

    /** Returns null if the record is not flat. */
    public static @Nullable FlatRecord of(RecordShape shape) {
        List<RecordShape.Part> parts = shape.parts();
        int count = MarkCall.MAX_ARGUMENTS;
        if (parts.size() > count) {
            return null;
        }
        MethodHandle[] filters = new MethodHandle[2 * count];
        for (int i = 0; i < count; i++) {
            FieldType type = i < parts.size() ? parts.get(i).field().type() : null;
            if (type instanceof FieldType.MaybeNull) {
                return null;
            }
            SlotReader reader = type == null
                    ? SlotReader.NONE
                    : SlotReader.of(type, parts.get(i).getter());
            filters[i] = reader.bits();
            filters[count + i] = reader.text();
        }
        MethodHandle call = MethodHandles.insertArguments(MethodHandles.exactInvoker(MarkCall.TYPE), 1, KINDS);
        int[] sources = new int[1 + filters.length];
        Arrays.fill(sources, 1, sources.length, 1);
        MethodHandle spreader = MethodHandles.permuteArguments(
                MethodHandles.filterArguments(call, 1, filters),
                EmitCall.TYPE.insertParameterTypes(0, MethodHandle.class),
                sources);
        return new FlatRecord(Slots.of(shape.layout().fields()), spreader);
    }

    /** Turns a handle of {@link MarkCall#TYPE} into one of {@link EmitCall#TYPE}. */
    public MethodHandle feeding(MethodHandle target) {
        return spreader.bindTo(target);
    }
}

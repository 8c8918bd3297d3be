package dev.ringmark.recorder.values;

import dev.ringmark.format.Field;
import dev.ringmark.format.FieldType;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Takes a box, a {@code UUID}, an {@code Instant} or a {@code Duration} for a record of one or two numbers. */
final class JdkValues {
    private JdkValues() {}

    static List<RecordShape.Part> partsOf(RecordShape.Part whole) {
        MethodType getter = whole.getter().type();
        Class<?> type = getter.returnType();
        if (whole.field().type() instanceof FieldType.Boxed boxed) {
            MethodHandle unbox = MethodHandles.identity(type)
                    .asType(MethodType.methodType(getter.unwrap().returnType(), type));
            return List.of(new RecordShape.Part(new Field("value", boxed.value()), unbox, List.of()));
        }
        FieldType.Pair pair = (FieldType.Pair) whole.field().type();
        List<String> methods = switch (pair) {
            case UUID -> List.of("getMostSignificantBits", "getLeastSignificantBits");
            case INSTANT -> List.of("getEpochSecond", "getNano");
            case DURATION -> List.of("getSeconds", "getNano");
        };
        List<RecordShape.Part> parts = new ArrayList<>();
        for (int i = 0; i < methods.size(); i++) {
            MethodHandle method = Handles.of(MethodHandles.lookup(), type, methods.get(i));
            parts.add(new RecordShape.Part(pair.parts().get(i), method, List.of()));
        }
        return parts;
    }
}

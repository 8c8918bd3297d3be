package dev.ringmark.recorder.values;

import dev.ringmark.format.FieldType;
import java.lang.reflect.Array;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;

/** Normalizes values to the few classes that generic probes see, whatever types the service declared. */
public final class BasicValues {
    private BasicValues() {}

    /** For any type but an array's, which keeps its own class. */
    public static Class<?> classOf(FieldType type) {
        if (type instanceof FieldType.Boxed boxed) {
            return classOf(boxed.value());
        } else if (type instanceof FieldType.Int) {
            return Long.class;
        } else if (type instanceof FieldType.Real) {
            return type.fixedBytes() == Float.BYTES ? Float.class : Double.class;
        } else if (type instanceof FieldType.Bool) {
            return Boolean.class;
        } else if (type instanceof FieldType.Pair pair) {
            return pair == FieldType.Pair.UUID
                    ? UUID.class
                    : pair == FieldType.Pair.INSTANT ? Instant.class : Duration.class;
        }
        return type instanceof FieldType.Struct ? Map.class : String.class;
    }

    static Object of(Object component) {
        if (component instanceof Integer || component instanceof Short || component instanceof Byte) {
            return ((Number) component).longValue();
        } else if (component instanceof Character) {
            return component.toString();
        } else if (component instanceof Enum<?> constant) {
            return constant.name();
        } else if (component.getClass().isArray()) {
            int length = Array.getLength(component);
            Object copy = Array.newInstance(component.getClass().getComponentType(), length);
            System.arraycopy(component, 0, copy, 0, length);
            return copy;
        }
        return component;
    }
}

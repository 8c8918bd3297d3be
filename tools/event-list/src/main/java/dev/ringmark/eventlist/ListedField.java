package dev.ringmark.eventlist;

import dev.ringmark.format.Field;
import dev.ringmark.format.FieldType;
import java.util.ArrayList;
import java.util.List;

/**
 * A recorded field.
 *
 * @param name such as {@code at.x} inside a nested record
 * @param type such as {@code int64}, {@code int32?} or {@code float64[]}
 * @param unit empty if it has none
 */
public record ListedField(String name, String type, String unit) {
    /** The fields of a nested record follow the record's own entry. */
    static List<ListedField> flatten(String prefix, List<Field> fields) {
        List<ListedField> flat = new ArrayList<>();
        for (Field field : fields) {
            flat.add(new ListedField(prefix + field.name(), nameOf(field.type()), field.unit()));
            if (field.type() instanceof FieldType.Struct nested) {
                flat.addAll(flatten(prefix + field.name() + ".", nested.fields()));
            }
        }
        return flat;
    }

    private static String nameOf(FieldType type) {
        int bits = type.fixedBytes() * Byte.SIZE;
        if (type instanceof FieldType.Int integer) {
            return (integer.signed() ? "int" : "uint") + bits + (integer.bigEndian() ? "be" : "");
        } else if (type instanceof FieldType.Real) {
            return "float" + bits;
        } else if (type instanceof FieldType.Boxed box) {
            return nameOf(box.value()) + "?";
        } else if (type instanceof FieldType.Array array) {
            return nameOf(array.element()) + "[]";
        } else if (type instanceof FieldType.MaybeNull other) {
            return other.option();
        }
        return type instanceof FieldType.Bool ? "bool" : "string";
    }
}

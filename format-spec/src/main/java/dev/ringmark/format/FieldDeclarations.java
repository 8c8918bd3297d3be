package dev.ringmark.format;

import java.util.List;
import java.util.StringJoiner;

/** Writes fields as the members of a TSDL structure. */
final class FieldDeclarations {
    private final StringBuilder text;

    FieldDeclarations(StringBuilder text) {
        this.text = text;
    }

    /**
     * Declares the members of a structure.
     *
     * @param leading come first, and get other names if {@code fields} has theirs
     */
    void put(List<Field> leading, List<Field> fields) {
        FieldNames names = new FieldNames();
        for (Field field : fields) {
            names.claim(field.name());
        }
        for (Field field : leading) {
            putField(names.claim(field.name()), field.type(), names);
        }
        for (Field field : fields) {
            putField(field.name(), field.type(), names);
        }
    }

    private void putField(String shownName, FieldType type, FieldNames names) {
        String name = "_" + shownName;
        if (type instanceof FieldType.Text) {
            String length = "_" + names.claim(name + "_length");
            text.append("uint16_t " + length + ";utf8_t " + name + "[" + length + "];");
        } else if (type instanceof FieldType.MaybeNull value) {
            String tag = "_" + names.claim(name + "_tag");
            text.append("enum:uint8_t{null=0," + value.option() + "=1} " + tag + ";");
            text.append("variant<" + tag + ">{struct{} null;");
            putOption(value);
            text.append(" " + value.option() + ";} " + name + ";");
        } else {
            text.append(scalar(type) + " " + name + ";");
        }
    }

    private void putOption(FieldType.MaybeNull type) {
        if (type instanceof FieldType.Boxed boxed) {
            text.append(scalar(boxed.value()));
            return;
        }
        text.append("struct{");
        if (type instanceof FieldType.Array array) {
            text.append("uint32_t _cut;uint16_t _length;" + scalar(array.element()) + " _items[_length];");
        } else if (type instanceof FieldType.Struct struct) {
            put(List.of(), struct.fields());
        } else {
            put(List.of(), ((FieldType.Pair) type).parts());
        }
        text.append('}');
    }

    private static String scalar(FieldType type) {
        if (type instanceof FieldType.Int integer) {
            return integer(integer);
        } else if (type instanceof FieldType.Real) {
            boolean single = type.fixedBytes() == Float.BYTES;
            return "floating_point{" + (single ? "exp_dig=8;mant_dig=24;" : "exp_dig=11;mant_dig=53;") + "align=8;}";
        } else if (type instanceof FieldType.Enumeration enumeration) {
            StringJoiner labels = new StringJoiner(",", "enum:uint8_t{", "}");
            for (int i = 0; i < enumeration.labels().size(); i++) {
                labels.add(enumeration.labels().get(i) + "=" + i);
            }
            return labels.toString();
        }
        return "enum:uint8_t{\"false\"=0,\"true\"=1}";
    }

    /** By one of {@link TraceMetadata}'s aliases, where there is one. */
    private static String integer(FieldType.Int type) {
        int bits = type.fixedBytes() * Byte.SIZE;
        if (!type.bigEndian() && type.base() == 10 && (!type.signed() || bits >= Integer.SIZE)) {
            return (type.signed() ? "int" : "uint") + bits + "_t";
        } else if (!type.bigEndian() && type.base() == 16 && !type.signed() && bits == Long.SIZE) {
            return "hex64_t";
        }
        return "integer{size=" + bits + ";align=8;signed=" + type.signed() + ";base=" + type.base()
                + (type.bigEndian() ? ";byte_order=be;}" : ";}");
    }
}

package dev.ringmark.format;

import java.util.List;

/** Writes fields as the members of a TSDL structure. */
final class FieldDeclarations {
    private static final String INDENT = "    ";

    private final StringBuilder text;

    FieldDeclarations(StringBuilder text) {
        this.text = text;
    }

    /**
     * Declares the members of an event's structure.
     *
     * @param leading come first, and get other names if {@code fields} has theirs
     */
    void put(List<Field> leading, List<Field> fields) {
        put(leading, fields, INDENT + INDENT);
    }

    private void put(List<Field> leading, List<Field> fields, String indent) {
        FieldNames names = new FieldNames();
        for (Field field : fields) {
            names.claim(field.name());
        }
        for (Field field : leading) {
            putField(names.claim(field.name()), field.type(), names, indent);
        }
        for (Field field : fields) {
            putField(field.name(), field.type(), names, indent);
        }
    }

    private void putField(String shownName, FieldType type, FieldNames names, String indent) {
        String name = "_" + shownName;
        if (type instanceof FieldType.Text) {
            String length = "_" + names.claim(name + "_length");
            text.append(indent + "uint16_t " + length + ";\n" + indent + "utf8_t " + name + "[" + length + "];\n");
        } else if (type instanceof FieldType.MaybeNull value) {
            String tag = "_" + names.claim(name + "_tag");
            text.append(indent + "enum : uint8_t { null = 0, " + value.option() + " = 1 } " + tag + ";\n");
            text.append(indent + "variant <" + tag + "> {\n" + indent + INDENT + "struct { } null;\n");
            putOption(value, indent + INDENT);
            text.append(" " + value.option() + ";\n" + indent + "} " + name + ";\n");
        } else {
            text.append(indent + scalar(type) + " " + name + ";\n");
        }
    }

    private void putOption(FieldType.MaybeNull type, String indent) {
        if (type instanceof FieldType.Boxed boxed) {
            text.append(indent + scalar(boxed.value()));
            return;
        }
        String inner = indent + INDENT;
        text.append(indent + "struct {\n");
        if (type instanceof FieldType.Array array) {
            text.append(inner + "uint32_t _cut;\n" + inner + "uint16_t _length;\n");
            text.append(inner + scalar(array.element()) + " _items[_length];\n");
        } else if (type instanceof FieldType.Struct struct) {
            put(List.of(), struct.fields(), inner);
        } else {
            put(List.of(), ((FieldType.Pair) type).parts(), inner);
        }
        text.append(indent + "}");
    }

    private static String scalar(FieldType type) {
        if (type instanceof FieldType.Int integer) {
            return "integer { size = " + integer.fixedBytes() * Byte.SIZE + "; align = 8; signed = " + integer.signed()
                    + "; base = " + integer.base() + ";" + (integer.bigEndian() ? " byte_order = be; }" : " }");
        } else if (type instanceof FieldType.Real) {
            boolean single = type.fixedBytes() == Float.BYTES;
            return "floating_point { " + (single ? "exp_dig = 8; mant_dig = 24;" : "exp_dig = 11; mant_dig = 53;")
                    + " align = 8; }";
        }
        return "enum : uint8_t { \"false\" = 0, \"true\" = 1 }";
    }
}

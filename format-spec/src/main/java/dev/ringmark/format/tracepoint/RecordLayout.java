package dev.ringmark.format.tracepoint;

import dev.ringmark.format.Field;
import dev.ringmark.format.FieldNames;
import dev.ringmark.format.FieldType;
import dev.ringmark.format.tracepoint.JavaType.Component;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** How each component of a tracepoint's record is stored, if at all. */
public record RecordLayout(List<Member> members) {
    /** Counts those of nested records too, whose number could otherwise double with each level. */
    public static final int MAX_COMPONENTS = 256;

    /**
     * One component.
     *
     * @param field how it is stored, or null if it reaches probes only
     * @param nested the layout of a nested record that is stored
     */
    public record Member(
            Component component,
            @Nullable Field field,
            @Nullable RecordLayout nested) {}

    /** Lays out a record, or throws {@link IllegalArgumentException} if it is past a limit or is not a record. */
    public static RecordLayout of(JavaType type) {
        RecordLayout layout = new Walk().layOut(type);
        if (layout == null) {
            throw new IllegalArgumentException(type.name() + " is not a record");
        }
        return layout;
    }

    public List<Field> fields() {
        List<Field> fields = new ArrayList<>();
        for (Member member : members) {
            if (member.field() != null) {
                fields.add(member.field());
            }
        }
        return fields;
    }

    /** The components that are not stored, those of nested records under names with dots. */
    public List<Component> probesOnly() {
        List<Component> components = new ArrayList<>();
        for (Member member : members) {
            if (member.field() == null) {
                components.add(member.component());
            } else if (member.nested() != null) {
                for (Component inner : member.nested().probesOnly()) {
                    components.add(new Component(
                            member.component().name() + "." + inner.name(), inner.type(), inner.notRecorded()));
                }
            }
        }
        return components;
    }

    /** The stored components as they are declared, such as {@code (long id, Point at(int x, int y))}. */
    public String signature() {
        StringJoiner text = new StringJoiner(", ", "(", ")");
        for (Member member : members) {
            if (member.field() != null) {
                String type = member.component().type().name();
                String simple = type.substring(Math.max(type.lastIndexOf('.'), type.lastIndexOf('$')) + 1);
                String nested = member.nested() == null ? "" : member.nested().signature();
                text.add(simple + " " + member.component().name() + nested);
            }
        }
        return text.toString();
    }

    private static @Nullable FieldType basicType(JavaType type) {
        String name = type.name();
        if (name.endsWith("[]")) {
            FieldType element = switch (name) {
                case "byte[]" -> new FieldType.Int(Byte.BYTES, false, false, 16);
                case "char[]" -> new FieldType.Int(Character.BYTES, false, false, 10);
                default -> primitive(name.substring(0, name.length() - 2));
            };
            return element == null ? null : new FieldType.Array(element);
        }
        return switch (name) {
            case "char", "java.lang.Character", "java.lang.String" -> FieldType.TEXT;
            case "java.lang.Boolean" -> new FieldType.Boxed(FieldType.BOOL);
            case "java.lang.Byte" -> new FieldType.Boxed(signed(Byte.BYTES));
            case "java.lang.Short" -> new FieldType.Boxed(signed(Short.BYTES));
            case "java.lang.Integer" -> new FieldType.Boxed(signed(Integer.BYTES));
            case "java.lang.Long" -> new FieldType.Boxed(signed(Long.BYTES));
            case "java.lang.Float" -> new FieldType.Boxed(new FieldType.Real(Float.BYTES));
            case "java.lang.Double" -> new FieldType.Boxed(new FieldType.Real(Double.BYTES));
            case "java.util.UUID" -> FieldType.Pair.UUID;
            case "java.time.Instant" -> FieldType.Pair.INSTANT;
            case "java.time.Duration" -> FieldType.Pair.DURATION;
            default -> type.isEnum() ? FieldType.TEXT : primitive(name);
        };
    }

    private static @Nullable FieldType primitive(String name) {
        return switch (name) {
            case "boolean" -> FieldType.BOOL;
            case "byte" -> signed(Byte.BYTES);
            case "short" -> signed(Short.BYTES);
            case "int" -> signed(Integer.BYTES);
            case "long" -> signed(Long.BYTES);
            case "float" -> new FieldType.Real(Float.BYTES);
            case "double" -> new FieldType.Real(Double.BYTES);
            default -> null;
        };
    }

    private static FieldType signed(int bytes) {
        return new FieldType.Int(bytes, true, false, 10);
    }

    /** The state of one recursive walk over a record. */
    private static final class Walk {
        private final List<String> enclosing = new ArrayList<>();
        private int componentsSeen;

        /** Null for a record that contains itself or is nested too deeply, and for a type that is not a record. */
        @Nullable
        RecordLayout layOut(JavaType type) {
            boolean endless = enclosing.contains(type.name()) || enclosing.size() > FieldType.Struct.MAX_DEPTH;
            List<Component> components = endless ? null : type.components();
            if (components == null) {
                return null;
            }
            componentsSeen += components.size();
            if (componentsSeen > MAX_COMPONENTS) {
                throw new IllegalArgumentException(
                        "it has more than " + MAX_COMPONENTS + " components, those of nested records included");
            }
            enclosing.add(type.name());
            FieldNames names = new FieldNames();
            List<Member> members = new ArrayList<>();
            for (Component component : components) {
                members.add(member(component, names));
            }
            enclosing.remove(enclosing.size() - 1);
            return new RecordLayout(members);
        }

        private Member member(Component component, FieldNames names) {
            if (component.notRecorded()) {
                return new Member(component, null, null);
            }
            FieldType basic = basicType(component.type());
            if (basic != null) {
                return new Member(component, new Field(names.claim(component.name()), basic), null);
            }
            RecordLayout nested = layOut(component.type());
            if (nested == null || nested.fields().isEmpty()) {
                return new Member(component, null, null);
            }
            Field field = new Field(names.claim(component.name()), new FieldType.Struct(nested.fields()));
            return new Member(component, field, nested);
        }
    }
}

package dev.ringmark.recorder.values;

import dev.ringmark.format.Field;
import dev.ringmark.format.FieldType;
import dev.ringmark.format.tracepoint.RecordLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One record class: which components are stored, and how to read them. */
public final class RecordShape {
    /**
     * A component that is stored.
     *
     * @param getter from the record, with the exact types
     * @param nested the parts of a nested record
     */
    public record Part(Field field, MethodHandle getter, List<Part> nested) {}

    private final Class<?> type;
    private final RecordLayout layout;
    private final List<Part> parts;

    private RecordShape(Class<?> type, RecordLayout layout, List<Part> parts) {
        this.type = type;
        this.layout = layout;
        this.parts = parts;
    }

    /** Throws {@link IllegalArgumentException} with the reason if the class cannot be a tracepoint's. */
    public static RecordShape of(Class<?> type, MethodHandles.@Nullable Lookup lookup) {
        try {
            ReflectedType reflected = new ReflectedType(type, lookup);
            if (reflected.isClosedRecord()) {
                throw new IllegalArgumentException(type.getModule() + " does not open " + type.getName()
                        + " to Ringmark; in that module, pass MethodHandles.lookup() to Tracepoint.define");
            }
            RecordLayout layout = RecordLayout.of(reflected);
            return new RecordShape(type, layout, partsOf(reflected, layout));
        } catch (ReflectiveOperationException | LinkageError | SecurityException e) {
            throw new IllegalArgumentException("the components of " + type.getName() + " cannot be read: " + e, e);
        }
    }

    public Class<?> type() {
        return type;
    }

    public RecordLayout layout() {
        return layout;
    }

    /** The class of what {@link #valueAt} gives for that field. */
    public Class<?> valueClass(int index) {
        Part part = parts.get(index);
        return part.field().type() instanceof FieldType.Array
                ? part.getter().type().returnType()
                : BasicValues.classOf(part.field().type());
    }

    /** One stored component as a basic value. */
    public @Nullable Object valueAt(Object record, int index) {
        return valueOf(parts.get(index), record);
    }

    public List<Part> parts() {
        return parts;
    }

    private static List<Part> partsOf(ReflectedType type, RecordLayout layout) throws ReflectiveOperationException {
        List<Part> parts = new ArrayList<>();
        for (RecordLayout.Member member : layout.members()) {
            if (member.field() != null) {
                ReflectedType memberType = (ReflectedType) member.component().type();
                List<Part> nested = member.nested() == null ? List.of() : partsOf(memberType, member.nested());
                parts.add(new Part(member.field(), type.getter(member.component()), nested));
            }
        }
        return parts;
    }

    private static @Nullable Object valueOf(Part part, Object record) {
        Object component;
        try {
            component = part.getter().invoke(record);
        } catch (Throwable noStackOrHeap) {
            throw (Error) noStackOrHeap;
        }
        if (component == null || part.nested().isEmpty()) {
            return component == null ? null : BasicValues.of(component);
        }
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        for (Part member : part.nested()) {
            members.put(member.field().name(), valueOf(member, component));
        }
        return Collections.unmodifiableMap(members);
    }
}

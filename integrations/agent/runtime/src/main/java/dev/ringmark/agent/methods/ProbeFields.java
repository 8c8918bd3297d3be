package dev.ringmark.agent.methods;

import dev.ringmark.agent.weaving.ClassFiles;
import dev.ringmark.agent.weaving.KotlinBytecode;
import dev.ringmark.agent.weaving.ProbeField;
import dev.ringmark.filter.methods.ValuePath;
import dev.ringmark.format.FieldNames;
import java.lang.invoke.MethodType;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodNode;

/** Collects the recorded fields of one method. */
final class ProbeFields {
    private static final int MOST = 64;

    /** Every other reference is stored as {@link SafeText}. */
    private static final List<Class<?>> STORED_AS_THEY_ARE = List.of(
            boolean.class,
            char.class,
            byte.class,
            short.class,
            int.class,
            long.class,
            float.class,
            double.class,
            Boolean.class,
            Character.class,
            Byte.class,
            Short.class,
            Integer.class,
            Long.class,
            Float.class,
            Double.class,
            UUID.class,
            Instant.class,
            Duration.class);

    private final ClassFiles files;
    private final List<Root> parameters = new ArrayList<>();
    private final List<Root> others = new ArrayList<>();
    private final List<ProbeField> columns = new ArrayList<>();
    private final FieldNames names = new FieldNames();
    private @Nullable ProbeField continuation;

    private record Root(String name, int local, Type type) {}

    /** @param declared the method that it implements, or itself. Its parameters' names are preferred. */
    ProbeFields(ClassNode type, MethodNode method, MethodNode declared, ClassFiles files) {
        this.files = files;
        int local = 0;
        if ((method.access & Opcodes.ACC_STATIC) == 0) {
            others.add(new Root(ValuePath.THIS, local++, Type.getObjectType(type.name)));
        }
        MethodNode naming = declared.parameters != null ? declared : method;
        for (Type parameter : Type.getArgumentTypes(method.desc)) {
            parameters.add(new Root(parameterName(naming, parameters.size(), local), local, parameter));
            local += parameter.getSize();
        }
        Type result = Type.getReturnType(method.desc);
        if (KotlinBytecode.isSuspendFunction(method)) {
            Root last = parameters.remove(parameters.size() - 1);
            continuation = ProbeField.unrecorded(last.local(), last.type());
            result = KotlinBytecode.resultOf(method);
        }
        if (result.getSort() != Type.VOID) {
            others.add(new Root(ValuePath.RETURN, ProbeField.RESULT, result));
        }
    }

    /** Null unless the method is a Kotlin {@code suspend} function. */
    @Nullable
    ProbeField continuation() {
        return continuation;
    }

    /** Says whether the method has such a value. */
    boolean add(ValuePath value) {
        if (value.root().equals(ValuePath.ALL_ARGUMENTS)) {
            parameters.forEach(parameter -> add(parameter.name(), parameter, List.of(), value.inOperation()));
            return true;
        }
        Root root = find(value.root());
        if (root == null
                || (root.type().getSort() < Type.ARRAY && !value.fields().isEmpty())) {
            return false;
        }
        List<String> fields = value.fields();
        String last = fields.isEmpty() ? value.root() : fields.get(fields.size() - 1);
        add(Objects.requireNonNullElse(value.label(), last), root, fields, value.inOperation());
        return true;
    }

    List<ProbeField> toList() {
        return List.copyOf(columns);
    }

    private void add(String name, Root root, List<String> fields, boolean inOperation) {
        for (int i = 0; i < columns.size(); i++) {
            ProbeField known = columns.get(i);
            if (known.name().equals(name)
                    && known.local() == root.local()
                    && known.fields().equals(fields)) {
                columns.set(
                        i,
                        new ProbeField(
                                name,
                                known.type(),
                                known.local(),
                                known.root(),
                                fields,
                                inOperation || known.inOperation()));
                return;
            }
        }
        if (columns.size() < MOST) {
            Class<?> stored = storedAs(files.typeAt(root.type(), fields));
            // There is no number if a field on the way is null.
            if (!fields.isEmpty()) {
                stored = MethodType.methodType(stored).wrap().returnType();
            }
            columns.add(new ProbeField(names.claim(name), stored, root.local(), root.type(), fields, inOperation));
        }
    }

    private @Nullable Root find(String name) {
        for (int i = 0; i < parameters.size(); i++) {
            if (name.equals("arg" + (i + 1))) {
                return parameters.get(i);
            }
        }
        List<Root> all = new ArrayList<>(others);
        all.addAll(parameters);
        return all.stream().filter(root -> root.name().equals(name)).findFirst().orElse(null);
    }

    private static Class<?> storedAs(@Nullable Type declared) {
        for (Class<?> type : STORED_AS_THEY_ARE) {
            if (Type.getType(type).equals(declared)) {
                return type;
            }
        }
        return String.class;
    }

    /** A class has them if it was compiled with {@code -parameters} or {@code -g}. */
    private static String parameterName(MethodNode method, int index, int local) {
        if (method.parameters != null
                && method.parameters.size() == Type.getArgumentCount(method.desc)
                && method.parameters.get(index).name != null) {
            return method.parameters.get(index).name;
        }
        for (LocalVariableNode variable :
                Objects.requireNonNullElse(method.localVariables, List.<LocalVariableNode>of())) {
            if (variable.index == local && variable.start.equals(method.instructions.getFirst())) {
                return variable.name;
            }
        }
        return "arg" + (index + 1);
    }
}

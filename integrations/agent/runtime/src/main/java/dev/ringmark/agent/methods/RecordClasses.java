package dev.ringmark.agent.methods;

import dev.ringmark.agent.weaving.ProbeField;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Generates the record that a probe's tracepoint takes, so that its values are encoded and filtered like any others. */
final class RecordClasses extends ClassLoader {
    private static final String RECORD = "java/lang/Record";

    private final Map<List<String>, Class<? extends Record>> byShape = new HashMap<>();
    private final Map<String, byte[]> files = new ConcurrentHashMap<>();

    RecordClasses() {
        super(RecordClasses.class.getClassLoader());
    }

    synchronized Class<? extends Record> of(List<ProbeField> columns) {
        List<String> shape = columns.stream()
                .map(column -> column.type() + " " + column.name())
                .toList();
        return byShape.computeIfAbsent(shape, first -> {
            String name = "dev/ringmark/agent/Call" + files.size();
            byte[] file = write(name, columns);
            files.put(name + ".class", file);
            return defineClass(null, file, 0, file.length).asSubclass(Record.class);
        });
    }

    /** The recorder reads a record's class file to find the quickest way to its fields. */
    @Override
    public @Nullable InputStream getResourceAsStream(String name) {
        byte[] file = files.get(name);
        return file == null ? null : new ByteArrayInputStream(file);
    }

    private static byte[] write(String name, List<ProbeField> columns) {
        ClassWriter type = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        type.visit(Opcodes.V17, Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL | Opcodes.ACC_RECORD, name, null, RECORD, null);
        Type[] types =
                columns.stream().map(column -> Type.getType(column.type())).toArray(Type[]::new);
        MethodVisitor constructor = type.visitMethod(
                Opcodes.ACC_PUBLIC, "<init>", Type.getMethodDescriptor(Type.VOID_TYPE, types), null, null);
        constructor.visitVarInsn(Opcodes.ALOAD, 0);
        constructor.visitMethodInsn(Opcodes.INVOKESPECIAL, RECORD, "<init>", "()V", false);
        int local = 1;
        for (int i = 0; i < types.length; i++) {
            String field = columns.get(i).name();
            writeComponent(type, name, field, types[i]);
            constructor.visitVarInsn(Opcodes.ALOAD, 0);
            constructor.visitVarInsn(types[i].getOpcode(Opcodes.ILOAD), local);
            constructor.visitFieldInsn(Opcodes.PUTFIELD, name, field, types[i].getDescriptor());
            local += types[i].getSize();
        }
        constructor.visitInsn(Opcodes.RETURN);
        constructor.visitMaxs(0, 0);
        return type.toByteArray();
    }

    private static void writeComponent(ClassWriter type, String owner, String name, Type component) {
        String descriptor = component.getDescriptor();
        type.visitRecordComponent(name, descriptor, null);
        type.visitField(Opcodes.ACC_PRIVATE | Opcodes.ACC_FINAL, name, descriptor, null, null);
        MethodVisitor accessor = type.visitMethod(Opcodes.ACC_PUBLIC, name, "()" + descriptor, null, null);
        accessor.visitVarInsn(Opcodes.ALOAD, 0);
        accessor.visitFieldInsn(Opcodes.GETFIELD, owner, name, descriptor);
        accessor.visitInsn(component.getOpcode(Opcodes.IRETURN));
        accessor.visitMaxs(0, 0);
    }
}

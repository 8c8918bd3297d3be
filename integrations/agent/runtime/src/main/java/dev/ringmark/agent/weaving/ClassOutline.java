package dev.ringmark.agent.weaving;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * What a class contributes to virtual calls, small enough to keep.
 *
 * @param type has only the methods that can override or be overridden, without their code and without bridges
 * @param bridges the descriptor of the method that each bridge calls, by the bridge's name and descriptor
 */
public record ClassOutline(ClassNode type, Map<String, String> bridges) {
    /** The class must have been read with its code. */
    public static ClassOutline of(ClassNode whole) {
        ClassNode type = new ClassNode();
        type.name = whole.name;
        type.superName = whole.superName;
        type.access = whole.access;
        type.visibleAnnotations = whole.visibleAnnotations;
        type.invisibleAnnotations = whole.invisibleAnnotations;
        Map<String, String> bridges = new HashMap<>();
        for (MethodNode method : whole.methods) {
            String target = bridgeTarget(method);
            if (target != null) {
                bridges.put(method.name + method.desc, target);
            } else if ((method.access & (Opcodes.ACC_STATIC | Opcodes.ACC_PRIVATE)) == 0
                    && !method.name.startsWith("<")) {
                type.methods.add(withoutCode(method));
            }
        }
        return new ClassOutline(type, bridges);
    }

    public String name() {
        return type.name.replace('/', '.');
    }

    public boolean isInterface() {
        return (type.access & Opcodes.ACC_INTERFACE) != 0;
    }

    /** An interface is abstract too. */
    public boolean isAbstract() {
        return (type.access & Opcodes.ACC_ABSTRACT) != 0;
    }

    public static boolean isAbstract(MethodNode method) {
        return (method.access & Opcodes.ACC_ABSTRACT) != 0;
    }

    /** A bridge to another name, as from {@code size} to Kotlin's {@code getSize}, counts as an implementation. */
    private static @Nullable String bridgeTarget(MethodNode method) {
        if ((method.access & Opcodes.ACC_BRIDGE) != 0) {
            for (AbstractInsnNode step : method.instructions) {
                if (step instanceof MethodInsnNode call
                        && call.name.equals(method.name)
                        && call.getOpcode() != Opcodes.INVOKESTATIC) {
                    return call.desc;
                }
            }
        }
        return null;
    }

    private static MethodNode withoutCode(MethodNode method) {
        MethodNode copy = new MethodNode(method.access, method.name, method.desc, method.signature, null);
        copy.parameters = method.parameters;
        copy.visibleAnnotations = method.visibleAnnotations;
        copy.invisibleAnnotations = method.invisibleAnnotations;
        return copy;
    }
}

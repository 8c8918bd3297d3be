package dev.ringmark.agent.weaving;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Packs and unpacks a method's roots (the values that recorded fields are read from), so that they reach its probe
 * unboxed: in four {@code long}s and four references. If there are more of either kind, the first two references are
 * arrays that hold them all.
 */
public final class ArgumentPacking {
    private static final int SLOTS_OF_A_KIND = 4;

    /** Among the parameters of {@link #TYPE}. */
    public static final int FIRST_REFERENCE = SLOTS_OF_A_KIND;

    public static final MethodType TYPE = MethodType.methodType(
                    Object.class, Collections.nCopies(SLOTS_OF_A_KIND, long.class))
            .appendParameterTypes(Collections.nCopies(SLOTS_OF_A_KIND, Object.class));

    private final List<Local> primitives = new ArrayList<>();
    private final List<Local> references = new ArrayList<>();

    private record Local(int index, Type type) {
        static Local of(ProbeField column) {
            return new Local(column.local(), column.root());
        }
    }

    public ArgumentPacking(List<ProbeField> columns) {
        for (ProbeField column : columns) {
            List<Local> ofItsKind = ofKindOf(column);
            if (!column.isResult() && !ofItsKind.contains(Local.of(column))) {
                ofItsKind.add(Local.of(column));
            }
        }
    }

    boolean isEmpty() {
        return primitives.isEmpty() && references.isEmpty();
    }

    /** Which parameter of {@link #TYPE} holds the field's root. */
    public int slotOf(ProbeField column) {
        if (usesArrays()) {
            return SLOTS_OF_A_KIND + (column.hasPrimitiveRoot() ? 0 : 1);
        }
        return ofKindOf(column).indexOf(Local.of(column)) + (column.hasPrimitiveRoot() ? 0 : SLOTS_OF_A_KIND);
    }

    /** Converts that parameter to the root, as a {@code long} or an {@code Object}. */
    public MethodHandle unpacker(ProbeField column) {
        Class<?> carried = column.hasPrimitiveRoot() ? long.class : Object.class;
        if (!usesArrays()) {
            return MethodHandles.identity(carried);
        }
        int index = ofKindOf(column).indexOf(Local.of(column));
        return MethodHandles.insertArguments(MethodHandles.arrayElementGetter(carried.arrayType()), 1, index)
                .asType(MethodType.methodType(carried, Object.class));
    }

    /** Takes the parameters of {@link #TYPE}, and returns a root that is a reference. */
    public MethodHandle getter(ProbeField column) {
        return MethodHandles.permuteArguments(unpacker(column), TYPE, slotOf(column));
    }

    /** Pushes the parameters of {@link #TYPE}. */
    void push(InsnList code) {
        for (int i = 0; i < SLOTS_OF_A_KIND; i++) {
            if (i < primitives.size() && !usesArrays()) {
                load(primitives.get(i), code);
            } else {
                code.add(new InsnNode(Opcodes.LCONST_0));
            }
        }
        for (int i = 0; i < SLOTS_OF_A_KIND; i++) {
            if (usesArrays() && i < 2) {
                pushArray(i == 0, code);
            } else if (i < references.size() && !usesArrays()) {
                load(references.get(i), code);
            } else {
                code.add(new InsnNode(Opcodes.ACONST_NULL));
            }
        }
    }

    /** Turns the primitive on top of the stack into a {@code long}. */
    static void widen(Type type, InsnList code) {
        if (type.getSort() == Type.DOUBLE) {
            code.add(new MethodInsnNode(Opcodes.INVOKESTATIC, "java/lang/Double", "doubleToRawLongBits", "(D)J"));
        } else if (type.getSort() == Type.FLOAT) {
            code.add(new MethodInsnNode(Opcodes.INVOKESTATIC, "java/lang/Float", "floatToRawIntBits", "(F)I"));
        }
        if (type.getSize() == 1) {
            code.add(new InsnNode(Opcodes.I2L));
        }
    }

    /** Undoes {@link #widen}. */
    public static MethodHandle narrower(Type type) throws ReflectiveOperationException {
        Class<?> primitive = MethodType.fromMethodDescriptorString("()" + type.getDescriptor(), null)
                .returnType();
        MethodHandle fromBits = switch (type.getSort()) {
            case Type.DOUBLE ->
                MethodHandles.lookup()
                        .findStatic(Double.class, "longBitsToDouble", MethodType.methodType(double.class, long.class));
            case Type.FLOAT ->
                MethodHandles.lookup()
                        .findStatic(Float.class, "intBitsToFloat", MethodType.methodType(float.class, int.class));
            default -> MethodHandles.identity(long.class);
        };
        return MethodHandles.explicitCastArguments(fromBits, MethodType.methodType(primitive, long.class));
    }

    private void pushArray(boolean ofPrimitives, InsnList code) {
        List<Local> locals = ofPrimitives ? primitives : references;
        code.add(new LdcInsnNode(locals.size()));
        code.add(
                ofPrimitives
                        ? new IntInsnNode(Opcodes.NEWARRAY, Opcodes.T_LONG)
                        : new TypeInsnNode(Opcodes.ANEWARRAY, "java/lang/Object"));
        for (int i = 0; i < locals.size(); i++) {
            code.add(new InsnNode(Opcodes.DUP));
            code.add(new LdcInsnNode(i));
            load(locals.get(i), code);
            code.add(new InsnNode(ofPrimitives ? Opcodes.LASTORE : Opcodes.AASTORE));
        }
    }

    private static void load(Local local, InsnList code) {
        code.add(
                local.index() == ProbeField.NULL
                        ? new InsnNode(Opcodes.ACONST_NULL)
                        : new VarInsnNode(local.type().getOpcode(Opcodes.ILOAD), local.index()));
        if (local.type().getSort() < Type.ARRAY) {
            widen(local.type(), code);
        }
    }

    private boolean usesArrays() {
        return primitives.size() > SLOTS_OF_A_KIND || references.size() > SLOTS_OF_A_KIND;
    }

    private List<Local> ofKindOf(ProbeField column) {
        return column.hasPrimitiveRoot() ? primitives : references;
    }
}

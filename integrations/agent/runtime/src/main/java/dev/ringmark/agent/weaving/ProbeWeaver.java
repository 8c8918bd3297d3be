package dev.ringmark.agent.weaving;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Puts the calls to {@link Bridge} into one method, which was read with expanded frames. It extends those frames
 * itself, since recomputing them would load the service's classes.
 */
public final class ProbeWeaver {
    private static final String BRIDGE = Type.getInternalName(Bridge.class);
    private static final String OBJECT = "java/lang/Object";
    private static final String ENTER_WITH_VALUES =
            ArgumentPacking.TYPE.appendParameterTypes(int.class).toMethodDescriptorString();

    /** The eight values of {@link ArgumentPacking}, and an element on its way into an array. */
    private static final int EXTRA_STACK = 16;

    private final MethodNode method;
    private final ArgumentPacking passing;
    private final boolean passesResult;
    private final int id;

    /** The new local, which holds what {@code enter} returned. */
    private final int call;

    public ProbeWeaver(MethodNode method, ArgumentPacking passing, boolean passesResult, int id) {
        this.method = method;
        this.passing = passing;
        this.passesResult = passesResult;
        this.id = id;
        call = method.maxLocals;
    }

    /**
     * No exception handler may span the call of the superclass's constructor, so there must be just one such call,
     * before the rest.
     */
    public static boolean canWeave(MethodNode method) {
        return !isConstructor(method) || initializingCall(method) != null;
    }

    /** Makes Kotlin's library show a probe each continuation that it resumes and the result, as two references. */
    public static void weaveResumptions(MethodNode method, int id) {
        int continuation = method.maxLocals++;
        int result = method.maxLocals++;
        method.maxStack += EXTRA_STACK;
        for (AbstractInsnNode step : method.instructions.toArray()) {
            if (KotlinBytecode.passesResult(step)) {
                InsnList code = new InsnList();
                code.add(new InsnNode(Opcodes.DUP2));
                code.add(new VarInsnNode(Opcodes.ASTORE, result));
                code.add(new VarInsnNode(Opcodes.ASTORE, continuation));
                Type object = Type.getObjectType(OBJECT);
                new ArgumentPacking(List.of(
                                ProbeField.unrecorded(continuation, object), ProbeField.unrecorded(result, object)))
                        .push(code);
                code.add(new LdcInsnNode(id));
                code.add(new MethodInsnNode(Opcodes.INVOKESTATIC, BRIDGE, "enter", ENTER_WITH_VALUES));
                code.add(new InsnNode(Opcodes.POP));
                method.instructions.insertBefore(step, code);
            }
        }
    }

    public void weave(int classVersion) {
        InsnList code = method.instructions;
        LabelNode start = new LabelNode();
        InsnList entering = entering();
        entering.add(start);
        if (isConstructor(method)) {
            code.insert(initializingCall(method), entering);
        } else {
            code.insert(entering);
        }
        for (AbstractInsnNode step = start; step != null; step = step.getNext()) {
            if (step instanceof FrameNode frame) {
                frame.local = withCall(frame.local);
            } else if (step.getOpcode() >= Opcodes.IRETURN && step.getOpcode() <= Opcodes.RETURN) {
                code.insertBefore(step, leaving());
            }
        }
        LabelNode handler = new LabelNode();
        code.add(handler);
        if ((classVersion & 0xFFFF) >= Opcodes.V1_6) {
            Object[] locals = withCall(List.of()).toArray();
            code.add(new FrameNode(Opcodes.F_NEW, locals.length, locals, 1, new Object[] {"java/lang/Throwable"}));
        }
        code.add(new InsnNode(Opcodes.DUP));
        end("fail", "Ljava/lang/Throwable;", code);
        code.add(new InsnNode(Opcodes.ATHROW));
        // Last, so that the method's own handlers come first.
        method.tryCatchBlocks.add(new TryCatchBlockNode(start, handler, handler, null));
        method.maxLocals++;
        method.maxStack += EXTRA_STACK;
    }

    private InsnList entering() {
        InsnList code = new InsnList();
        if (!passing.isEmpty()) {
            passing.push(code);
        }
        code.add(new LdcInsnNode(id));
        String descriptor = passing.isEmpty() ? "(I)Ljava/lang/Object;" : ENTER_WITH_VALUES;
        code.add(new MethodInsnNode(Opcodes.INVOKESTATIC, BRIDGE, "enter", descriptor));
        code.add(new VarInsnNode(Opcodes.ASTORE, call));
        return code;
    }

    private InsnList leaving() {
        InsnList code = new InsnList();
        if (!passesResult) {
            end("exit", "", code);
            return code;
        }
        Type result = Type.getReturnType(method.desc);
        if (result.getSort() == Type.VOID) {
            code.add(new InsnNode(Opcodes.LCONST_0));
            code.add(new InsnNode(Opcodes.ACONST_NULL));
        } else if (result.getSort() < Type.ARRAY) {
            code.add(new InsnNode(result.getSize() == 2 ? Opcodes.DUP2 : Opcodes.DUP));
            ArgumentPacking.widen(result, code);
            code.add(new InsnNode(Opcodes.ACONST_NULL));
        } else {
            code.add(new InsnNode(Opcodes.DUP));
            // Puts a zero long beneath the copied reference.
            code.add(new InsnNode(Opcodes.LCONST_0));
            code.add(new InsnNode(Opcodes.DUP2_X1));
            code.add(new InsnNode(Opcodes.POP2));
        }
        end("exitWith", "JLjava/lang/Object;", code);
        return code;
    }

    private void end(String name, String pushed, InsnList code) {
        code.add(new VarInsnNode(Opcodes.ALOAD, call));
        code.add(new LdcInsnNode(id));
        code.add(new MethodInsnNode(Opcodes.INVOKESTATIC, BRIDGE, name, "(" + pushed + "Ljava/lang/Object;I)V"));
    }

    private List<Object> withCall(List<Object> locals) {
        List<Object> extended = new ArrayList<>(locals);
        int slots = 0;
        for (Object local : locals) {
            slots += local.equals(Opcodes.LONG) || local.equals(Opcodes.DOUBLE) ? 2 : 1;
        }
        for (; slots < call; slots++) {
            extended.add(Opcodes.TOP);
        }
        extended.add(OBJECT);
        return extended;
    }

    private static boolean isConstructor(MethodNode method) {
        return method.name.equals("<init>");
    }

    private static @Nullable AbstractInsnNode initializingCall(MethodNode constructor) {
        AbstractInsnNode found = null;
        int uninitialized = 0;
        for (AbstractInsnNode step : constructor.instructions) {
            if (step.getOpcode() == Opcodes.NEW) {
                uninitialized++;
            } else if (step instanceof MethodInsnNode invoke && invoke.name.equals("<init>") && uninitialized-- == 0) {
                if (found != null) {
                    return null;
                }
                found = step;
                uninitialized = 0;
            } else if (found != null
                    && step instanceof FrameNode frame
                    && frame.local.contains(Opcodes.UNINITIALIZED_THIS)) {
                return null;
            }
        }
        return found;
    }
}

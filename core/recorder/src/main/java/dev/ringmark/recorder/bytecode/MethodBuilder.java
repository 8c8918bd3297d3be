package dev.ringmark.recorder.bytecode;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Builds a method out of calls, assignments and forward jumps. A call leaves its result on the operand stack, and the
 * next step must pop it. Unreachable code is not emitted.
 */
public final class MethodBuilder {
    /** HotSpot's {@code FreqInlineSize}: a method with more bytecode than this is not inlined, however hot. */
    private static final int MAX_INLINED_BYTES = 325;

    private static final int FULL_FRAME = 255;
    private static final int ITEM_INTEGER = 1;
    private static final int ITEM_LONG = 4;
    private static final int ITEM_OBJECT = 7;

    private final ClassBuilder owner;
    private final ConstantPool pool;
    private final int modifiers;
    private final String name;
    private final MethodType type;
    private final List<Variable> parameters = new ArrayList<>();
    private final List<Variable> inScope = new ArrayList<>();
    private final Bytes code = new Bytes();
    private final Bytes handlers = new Bytes();
    private final Map<Integer, Bytes> frames = new TreeMap<>();
    private int maxLocals;
    private int maxStack = 3;
    private boolean reachable = true;

    MethodBuilder(ClassBuilder owner, int modifiers, String name, Class<?> result, List<Variable> declared) {
        this.owner = owner;
        this.modifiers = modifiers;
        this.name = name;
        pool = owner.pool;
        List<Class<?>> types = new ArrayList<>();
        for (Variable parameter : declared) {
            types.add(parameter.type);
        }
        type = MethodType.methodType(result, types);
        if (!Modifier.isStatic(modifiers)) {
            parameters.add(owner.self());
        }
        parameters.addAll(declared);
        for (Variable parameter : parameters) {
            declare(parameter);
        }
    }

    /**
     * Calls a method.
     *
     * @param operands its receiver and arguments, or none if they are on the stack. Each is a {@link Variable}, an
     *     {@code Integer}, {@code Long} or {@code Boolean}, or any other object as a constant.
     */
    public void call(Method method, Object... operands) {
        Class<?> declaring = method.getDeclaringClass();
        boolean isStatic = Modifier.isStatic(method.getModifiers());
        MethodType called = MethodType.methodType(method.getReturnType(), method.getParameterTypes());
        int slots = 0;
        for (int i = 0; i < operands.length; i++) {
            Class<?> wanted = isStatic ? called.parameterType(i) : i == 0 ? declaring : called.parameterType(i - 1);
            push(operands[i], wanted);
            slots += wanted == long.class ? 2 : 1;
        }
        maxStack = Math.max(maxStack, slots + 1);
        int tag = declaring.isInterface() ? ConstantPool.INTERFACE_METHOD : ConstantPool.METHOD;
        int entry = pool.member(tag, pool.type(declaring.getName()), method.getName(), called.descriptorString());
        if (isStatic || !declaring.isInterface()) {
            instruction(isStatic ? Opcodes.INVOKESTATIC : Opcodes.INVOKEVIRTUAL, entry);
        } else if (reachable) {
            code.u1(Opcodes.INVOKEINTERFACE).u2(entry).u1(slots).u1(0);
        }
    }

    /** Calls another method of this class, with the variables that are its parameters. */
    public void call(MethodBuilder method) {
        int slots = 0;
        for (Variable parameter : method.parameters) {
            push(parameter);
            slots += parameter.slots();
        }
        maxStack = Math.max(maxStack, slots + 1);
        instruction(
                Modifier.isStatic(method.modifiers) ? Opcodes.INVOKESTATIC : Opcodes.INVOKEVIRTUAL,
                pool.member(ConstantPool.METHOD, owner.thisClass, method.name, method.type.descriptorString()));
    }

    /** Calls a constant handle. Its type may name only classes that Ringmark's class loader can see. */
    public void call(MethodHandle handle, Variable argument) {
        push(handle, MethodHandle.class);
        push(argument);
        int handles = pool.type(MethodHandle.class.getName());
        instruction(
                Opcodes.INVOKEVIRTUAL,
                pool.member(
                        ConstantPool.METHOD,
                        handles,
                        "invokeExact",
                        handle.type().descriptorString()));
    }

    public void push(Variable variable) {
        local(Opcodes.ILOAD, variable);
    }

    /** Pops the top of the stack into the variable. The first store declares it. */
    public void store(Variable variable) {
        if (!isInScope(variable)) {
            declare(variable);
        }
        local(Opcodes.ISTORE, variable);
    }

    /** Takes an operand as {@link #call(Method, Object...)} does. */
    public void assign(Variable variable, Object operand) {
        push(operand, variable.type);
        store(variable);
    }

    /** Assigns 0, false or null. */
    public void clear(Variable variable) {
        boolean isLong = variable.type == long.class;
        instruction(isLong ? Opcodes.LCONST_0 : variable.type.isPrimitive() ? Opcodes.ICONST_0 : Opcodes.ACONST_NULL);
        store(variable);
    }

    public boolean isInScope(Variable variable) {
        return inScope.contains(variable);
    }

    public void intToLong() {
        instruction(Opcodes.I2L);
    }

    /** Puts a new instance of this class in {@link ClassBuilder#self}. */
    public void newSelf() {
        instruction(Opcodes.NEW, owner.thisClass);
        instruction(Opcodes.DUP);
        construct(owner.thisClass);
        store(owner.self());
    }

    /** Copies the variable to its field in {@link ClassBuilder#self}. */
    public void save(Variable variable) {
        push(owner.self());
        push(variable);
        instruction(Opcodes.PUTFIELD, owner.instanceField(variable));
    }

    /** Undoes {@link #save}, in this method or another. */
    public void restore(Variable variable) {
        push(owner.self());
        instruction(Opcodes.GETFIELD, owner.instanceField(variable));
        store(variable);
    }

    public void setField(Variable holder, Field field, int value) {
        push(holder);
        push(value, int.class);
        int declaring = pool.type(field.getDeclaringClass().getName());
        instruction(Opcodes.PUTFIELD, pool.member(ConstantPool.FIELD, declaring, field.getName(), "I"));
    }

    public Label label() {
        return new Label(inScope.size(), code.size());
    }

    public void jump(Label label) {
        branch(Opcodes.GOTO, label);
        reachable = false;
    }

    /** Pops a boolean, and jumps if it equals {@code value}. */
    public void jumpIf(boolean value, Label label) {
        branch(value ? Opcodes.IFNE : Opcodes.IFEQ, label);
    }

    public void jumpIfNull(boolean isNull, Variable variable, Label label) {
        push(variable);
        branch(isNull ? Opcodes.IFNULL : Opcodes.IFNONNULL, label);
    }

    public void place(Label label) {
        inScope.subList(label.variablesInScope, inScope.size()).clear();
        for (int jump : label.jumpOffsets) {
            code.setU2(jump + 1, code.size() - jump);
        }
        if (!label.jumpOffsets.isEmpty()) {
            addFrame(false);
        }
    }

    public int offset() {
        return code.size();
    }

    /**
     * Starts a catch-all handler for the code from the label's creation up to that offset, and returns the exception's
     * variable. The preceding code must not fall through into it.
     */
    public Variable catchAll(Label start, int endOffset) {
        inScope.subList(start.variablesInScope, inScope.size()).clear();
        if (start.madeAt < endOffset) {
            handlers.u2(start.madeAt).u2(endOffset).u2(code.size()).u2(0);
            addFrame(true);
        }
        Variable thrown = new Variable(Throwable.class);
        store(thrown);
        return thrown;
    }

    /** Catches and ignores whatever the code since the label's creation throws, and continues here. */
    public void ignoreFailuresSince(Label start) {
        int endOffset = offset();
        if (start.madeAt < endOffset) {
            jump(start);
            var unused = catchAll(start, endOffset);
            place(start);
        }
    }

    public void returnVoid() {
        instruction(Opcodes.RETURN);
        reachable = false;
    }

    /** Takes an operand as {@link #call(Method, Object...)} does. */
    public void returnValue(Object operand) {
        push(operand, type.returnType());
        returnFromStack();
    }

    public void returnFromStack() {
        instruction(Opcodes.IRETURN + new Variable(type.returnType()).opcodeOffset());
        reachable = false;
    }

    /** Pads a finished method with dead code, until the JIT compiler will not inline it. */
    public void preventInlining() {
        addFrame(false);
        while (code.size() <= MAX_INLINED_BYTES) {
            instruction(Opcodes.NOP);
        }
        code.u1(Opcodes.ACONST_NULL).u1(Opcodes.ATHROW);
    }

    void construct(int classEntry) {
        instruction(Opcodes.INVOKESPECIAL, pool.member(ConstantPool.METHOD, classEntry, "<init>", "()V"));
    }

    void instruction(int opcode, int operand) {
        if (reachable) {
            code.u1(opcode).u2(operand);
        }
    }

    /** Writes the {@code method_info} of section 4.6 of the JVM specification. */
    void writeTo(Bytes file) {
        Bytes table = new Bytes().u2(frames.size());
        int previous = -1;
        for (Map.Entry<Integer, Bytes> frame : frames.entrySet()) {
            table.u1(FULL_FRAME).u2(frame.getKey() - previous - 1).append(frame.getValue());
            previous = frame.getKey();
        }
        Bytes body = new Bytes().u2(maxStack).u2(maxLocals).u4(code.size()).append(code);
        body.u2(handlers.size() / (4 * Short.BYTES)).append(handlers);
        body.u2(1).u2(pool.text("StackMapTable")).u4(table.size()).append(table);
        file.u2(modifiers).u2(pool.text(name)).u2(pool.text(type.descriptorString()));
        file.u2(1).u2(pool.text("Code")).u4(body.size()).append(body);
    }

    private void push(Object operand, Class<?> wanted) {
        if (operand instanceof Variable variable) {
            push(variable);
        } else if (wanted == long.class) {
            instruction(Opcodes.LDC2_W, pool.longInteger((Long) operand));
        } else if (wanted == boolean.class) {
            instruction(Opcodes.ICONST_0 + ((Boolean) operand ? 1 : 0));
        } else if (wanted == int.class) {
            instruction(Opcodes.LDC_W, pool.integer((Integer) operand));
        } else {
            instruction(Opcodes.GETSTATIC, owner.constantField(operand, wanted));
        }
    }

    private void declare(Variable variable) {
        inScope.add(variable);
        maxLocals = Math.max(maxLocals, slotOf(variable) + variable.slots());
    }

    private int slotOf(Variable variable) {
        int slot = 0;
        for (Variable earlier : inScope.subList(0, inScope.indexOf(variable))) {
            slot += earlier.slots();
        }
        return slot;
    }

    private void local(int opcodeForInt, Variable variable) {
        int slot = slotOf(variable);
        if (slot > 0xFF) {
            instruction(Opcodes.WIDE);
            instruction(opcodeForInt + variable.opcodeOffset(), slot);
        } else if (reachable) {
            code.u1(opcodeForInt + variable.opcodeOffset()).u1(slot);
        }
    }

    private void instruction(int opcode) {
        if (reachable) {
            code.u1(opcode);
        }
    }

    private void branch(int opcode, Label label) {
        if (reachable) {
            label.jumpOffsets.add(code.size());
            instruction(opcode, 0);
        }
    }

    /** Adds the stack map frame that the verifier needs at a jump target or an exception handler. */
    private void addFrame(boolean withException) {
        Bytes frame = new Bytes().u2(inScope.size());
        for (Variable variable : inScope) {
            if (variable.type.isPrimitive()) {
                frame.u1(variable.type == long.class ? ITEM_LONG : ITEM_INTEGER);
            } else {
                frame.u1(ITEM_OBJECT)
                        .u2(variable.equals(owner.self()) ? owner.thisClass : pool.type(variable.type.getName()));
            }
        }
        if (withException) {
            frame.u2(1).u1(ITEM_OBJECT).u2(pool.type(Throwable.class.getName()));
        } else {
            frame.u2(0);
        }
        frames.put(code.size(), frame);
        reachable = true;
    }
}

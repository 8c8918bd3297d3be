package dev.ringmark.recorder.bytecode;

import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Builds a hidden class. Any object that its code uses is passed as class data and kept in a static final field, so the
 * JIT compiler constant-folds it, and its components too if it is a record.
 */
public final class ClassBuilder {
    private static final int MAGIC = 0xCAFEBABE;
    private static final int JAVA_17 = 61;
    private static final Method LOOKUP = Methods.of(MethodHandles.class, "lookup");
    private static final Method CLASS_DATA = Methods.of(MethodHandles.class, "classData");
    private static final Method LIST_GET = Methods.of(List.class, "get");
    private static final Method LIST_ADD = Methods.of(List.class, "add", Object.class);

    final ConstantPool pool = new ConstantPool();
    final int thisClass;

    private final Variable self = new Variable(Object.class);
    private final MethodHandles.Lookup lookup;
    private final int superclass;
    private final Bytes interfaces = new Bytes();
    private final List<MethodBuilder> methods = new ArrayList<>();
    private final Bytes fields = new Bytes();
    private final Map<Variable, Integer> instanceFields = new HashMap<>();
    private final List<Constant> constants = new ArrayList<>();

    private record Constant(Object value, Class<?> type, int field) {}

    /** The class is defined in the package of the lookup class. */
    public ClassBuilder(MethodHandles.Lookup lookup, String simpleName, List<Class<?>> implemented) {
        this.lookup = lookup;
        thisClass = pool.type(lookup.lookupClass().getPackageName() + "." + simpleName);
        superclass = pool.type(Object.class.getName());
        interfaces.u2(implemented.size());
        for (Class<?> each : implemented) {
            interfaces.u2(pool.type(each.getName()));
        }
    }

    /** Stands for {@code this}. A method may put another instance in it. */
    public Variable self() {
        return self;
    }

    public MethodBuilder instanceMethod(String name, Class<?> result, List<Variable> parameters) {
        return method(Modifier.PUBLIC, name, result, parameters);
    }

    public MethodBuilder staticMethod(String name, Class<?> result, List<Variable> parameters) {
        return method(Modifier.STATIC, name, result, parameters);
    }

    /** Defines the class, which can be unloaded again, and returns an instance. */
    public Object instantiate() throws IllegalAccessException {
        MethodBuilder constructor = instanceMethod("<init>", void.class, List.of());
        constructor.push(self);
        constructor.construct(superclass);
        constructor.returnVoid();
        List<Object> classData = addInitializer();
        Bytes rest = new Bytes().u2(Modifier.FINAL).u2(thisClass).u2(superclass).append(interfaces);
        rest.u2(fieldCount()).append(fields).u2(methods.size());
        for (MethodBuilder method : methods) {
            method.writeTo(rest);
        }
        Bytes file = new Bytes().u4(MAGIC).u2(0).u2(JAVA_17);
        pool.writeTo(file);
        lookup.defineHiddenClassWithClassData(file.append(rest).u2(0).toByteArray(), classData, true);
        return classData.get(constants.size());
    }

    int instanceField(Variable variable) {
        Integer field = instanceFields.get(variable);
        if (field == null) {
            field = addField(0, variable.type);
            instanceFields.put(variable, field);
        }
        return field;
    }

    @SuppressWarnings("ReferenceEquality") // Bootstrapping a record's equals would delay a service thread.
    int constantField(Object value, Class<?> type) {
        for (Constant constant : constants) {
            if (constant.value() == value && constant.type() == type) {
                return constant.field();
            }
        }
        int field = addField(Modifier.STATIC | Modifier.FINAL, type);
        constants.add(new Constant(value, type, field));
        return field;
    }

    /** Returns the class data, to which the static initializer appends an instance. That is faster than reflection. */
    private List<Object> addInitializer() {
        MethodBuilder code = staticMethod("<clinit>", void.class, List.of());
        Variable data = new Variable(List.class);
        code.call(LOOKUP);
        code.instruction(Opcodes.LDC_W, pool.string(ConstantDescs.DEFAULT_NAME));
        code.instruction(Opcodes.LDC_W, pool.type(List.class.getName()));
        code.call(CLASS_DATA);
        code.instruction(Opcodes.CHECKCAST, pool.type(List.class.getName()));
        code.store(data);
        List<Object> classData = new ArrayList<>();
        for (Constant constant : constants) {
            code.call(LIST_GET, data, classData.size());
            code.instruction(Opcodes.CHECKCAST, pool.type(constant.type().getName()));
            code.instruction(Opcodes.PUTSTATIC, constant.field());
            classData.add(constant.value());
        }
        code.newSelf();
        code.call(LIST_ADD, data, self);
        code.returnVoid();
        return classData;
    }

    private int fieldCount() {
        return instanceFields.size() + constants.size();
    }

    private int addField(int modifiers, Class<?> type) {
        String name = "field" + fieldCount();
        fields.u2(modifiers)
                .u2(pool.text(name))
                .u2(pool.text(type.descriptorString()))
                .u2(0);
        return pool.member(ConstantPool.FIELD, thisClass, name, type.descriptorString());
    }

    private MethodBuilder method(int modifiers, String name, Class<?> result, List<Variable> parameters) {
        MethodBuilder method = new MethodBuilder(this, modifiers, name, result, parameters);
        methods.add(method);
        return method;
    }
}

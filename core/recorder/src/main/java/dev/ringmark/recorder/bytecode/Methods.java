package dev.ringmark.recorder.bytecode;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.lang.reflect.Method;

/** Finds the members that generated code uses. */
public final class Methods {
    private Methods() {}

    /** The one of that name, or among overloads the one with these parameters. */
    public static Method of(Class<?> owner, String name, Class<?>... parameters) {
        try {
            if (parameters.length > 0) {
                return owner.getMethod(name, parameters);
            }
            boolean ours = owner.getClassLoader() == Methods.class.getClassLoader();
            for (Method method : ours ? owner.getDeclaredMethods() : owner.getMethods()) {
                if (method.getName().equals(name)) {
                    return method;
                }
            }
            throw new NoSuchMethodException(owner.getName() + "." + name);
        } catch (NoSuchMethodException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    public static MethodHandle handle(Method method) {
        try {
            return MethodHandles.lookup().unreflect(method);
        } catch (IllegalAccessException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    public static Field field(Class<?> owner, String name) {
        try {
            return owner.getField(name);
        } catch (NoSuchFieldException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}

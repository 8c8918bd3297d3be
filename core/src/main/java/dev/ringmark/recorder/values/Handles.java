package dev.ringmark.recorder.values;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;

/** Finds the recorder's own methods as handles. Each is the only one of its name in its class. */
public final class Handles {
    private Handles() {}

    public static MethodHandle of(MethodHandles.Lookup lookup, Class<?> owner, String name) {
        try {
            for (Method method : owner.getDeclaredMethods()) {
                if (method.getName().equals(name)) {
                    return lookup.unreflect(method);
                }
            }
            throw new NoSuchMethodException(owner.getName() + "." + name);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}

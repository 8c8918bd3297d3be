package dev.ringmark.agent.weaving;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.ParameterNode;

/**
 * Retransforms classes so that reflection sees no change. JDK 17 drops their {@code MethodParameters} (JDK-8240908), from
 * which Spring and Jackson take the names of parameters, so this puts that attribute back each time.
 */
public final class Retransformation implements ClassFileTransformer {
    private static final boolean JVM_DROPS_PARAMETERS = Runtime.version().feature() < 21;

    /** By the methods' names and descriptors. */
    private final Map<Class<?>, Map<String, List<ParameterNode>>> parameters = new HashMap<>();

    private final Instrumentation instrumentation;
    private final BiConsumer<Class<?>, Throwable> refused;

    private Retransformation(Instrumentation instrumentation, BiConsumer<Class<?>, Throwable> refused) {
        this.instrumentation = instrumentation;
        this.refused = refused;
    }

    /** Those that can be retransformed. */
    public static List<Class<?>> loadedClasses(Instrumentation instrumentation, Predicate<Class<?>> wanted) {
        List<Class<?>> classes = new ArrayList<>();
        for (Class<?> loaded : instrumentation.getAllLoadedClasses()) {
            if (instrumentation.isModifiableClass(loaded) && wanted.test(loaded)) {
                classes.add(loaded);
            }
        }
        return classes;
    }

    /** In one batch, since each retransform stops the JVM at a safepoint and scans all compiled code. */
    public static void run(
            Instrumentation instrumentation, List<Class<?>> classes, BiConsumer<Class<?>, Throwable> refused) {
        Retransformation batch = new Retransformation(instrumentation, refused);
        List<Class<?>> safe = new ArrayList<>();
        for (Class<?> type : classes) {
            try {
                batch.parameters.put(type, JVM_DROPS_PARAMETERS ? parametersOf(type) : Map.of());
                safe.add(type);
            } catch (RuntimeException | LinkageError unknownParameters) {
                refused.accept(type, unknownParameters);
            }
        }
        instrumentation.addTransformer(batch, true);
        try {
            batch.retransform(safe);
        } finally {
            instrumentation.removeTransformer(batch);
        }
    }

    @Override
    public byte @Nullable [] transform(
            @Nullable ClassLoader loader,
            @Nullable String name,
            @Nullable Class<?> loaded,
            @Nullable ProtectionDomain domain,
            byte[] file) {
        Map<String, List<ParameterNode>> known = loaded == null ? null : parameters.get(loaded);
        if (known == null || known.isEmpty()) {
            return null;
        }
        ClassReader reader = new ClassReader(file);
        ClassNode type = new ClassNode();
        reader.accept(type, 0);
        for (MethodNode method : type.methods) {
            if (method.parameters == null) {
                method.parameters = known.get(method.name + method.desc);
            }
        }
        // The names must keep their constant pool indexes, which that JVM would not remap either.
        ClassWriter writer = new ClassWriter(reader, 0);
        type.accept(writer);
        return writer.toByteArray();
    }

    /** The JVM retransforms all of a batch or none, so a batch that it refuses is split in half. */
    private void retransform(List<Class<?>> classes) {
        try {
            if (!classes.isEmpty()) {
                instrumentation.retransformClasses(classes.toArray(new Class<?>[0]));
            }
        } catch (UnmodifiableClassException | RuntimeException | LinkageError | InternalError e) {
            if (classes.size() == 1) {
                refused.accept(classes.get(0), e);
            } else {
                retransform(classes.subList(0, classes.size() / 2));
                retransform(classes.subList(classes.size() / 2, classes.size()));
            }
        }
    }

    /** From the class's file if it has one, because reflection loads every type that a method names. */
    private static Map<String, List<ParameterNode>> parametersOf(Class<?> type) {
        Map<String, List<ParameterNode>> found = new HashMap<>();
        ClassNode file = new ClassFiles(type.getClassLoader()).read(type.getName(), ClassReader.SKIP_CODE);
        if (file != null) {
            for (MethodNode method : file.methods) {
                if (method.parameters != null) {
                    found.put(method.name + method.desc, method.parameters);
                }
            }
            return found;
        }
        for (Method method : type.getDeclaredMethods()) {
            addReflected(method.getName() + Type.getMethodDescriptor(method), method, found);
        }
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            addReflected("<init>" + Type.getConstructorDescriptor(constructor), constructor, found);
        }
        return found;
    }

    private static void addReflected(String key, Executable method, Map<String, List<ParameterNode>> found) {
        List<ParameterNode> nodes = new ArrayList<>();
        boolean hasAttribute = false;
        for (Parameter parameter : method.getParameters()) {
            hasAttribute |= parameter.isNamePresent() || parameter.getModifiers() != 0;
            nodes.add(new ParameterNode(
                    parameter.isNamePresent() ? parameter.getName() : null, parameter.getModifiers()));
        }
        if (hasAttribute) {
            found.put(key, nodes);
        }
    }
}

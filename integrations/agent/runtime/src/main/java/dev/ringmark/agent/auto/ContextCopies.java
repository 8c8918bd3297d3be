package dev.ringmark.agent.auto;

import dev.ringmark.RequestContext;
import dev.ringmark.TraceId;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The service's own copies of {@code RequestContext}, which the agent can reach only by reflection. */
final class ContextCopies {
    private static final String CONTEXT = RequestContext.class.getName();
    private static final Set<String> SIGNS_OF_A_COPY = Set.of(CONTEXT, "dev.ringmark.spi.Recorder");

    private static final class Copy {
        final WeakReference<ClassLoader> loader;
        volatile @Nullable WeakReference<Class<?>> context;

        Copy(ClassLoader loader) {
            this.loader = new WeakReference<>(loader);
        }
    }

    private final CopyOnWriteArrayList<Copy> copies = new CopyOnWriteArrayList<>();

    /** From the two halves of an id to an open scope. */
    private final ClassValue<MethodHandle> openers = new ClassValue<>() {
        @Override
        protected MethodHandle computeValue(Class<?> context) {
            try {
                Class<?> id = Class.forName(TraceId.class.getName(), false, context.getClassLoader());
                MethodHandles.Lookup lookup = MethodHandles.publicLookup();
                return MethodHandles.filterReturnValue(
                                lookup.unreflectConstructor(id.getConstructor(long.class, long.class)),
                                lookup.unreflect(context.getMethod("open", id)))
                        .asType(MethodType.methodType(AutoCloseable.class, long.class, long.class));
            } catch (ReflectiveOperationException e) {
                throw new LinkageError(e.toString(), e);
            }
        }
    };

    /** Is shown each class that is or gets loaded. It loads none itself, since the JVM may be defining that one. */
    void notice(String className, @Nullable ClassLoader loader) {
        if (loader != null
                && SIGNS_OF_A_COPY.contains(className)
                && !loader.getUnnamedModule().equals(ContextCopies.class.getModule())) {
            synchronized (copies) {
                if (copies.stream().noneMatch(copy -> copy.loader.refersTo(loader))) {
                    copies.add(new Copy(loader));
                }
            }
        }
    }

    List<AutoCloseable> open(TraceId id) {
        if (copies.isEmpty()) {
            return List.of();
        }
        List<AutoCloseable> scopes = new ArrayList<>(1);
        for (Copy copy : copies) {
            try {
                scopes.add((AutoCloseable) openers.get(contextOf(copy)).invokeExact(id.high(), id.low()));
            } catch (VirtualMachineError passing) {
                // Its events lack the id this once.
            } catch (Throwable unloaded) {
                copies.remove(copy);
            }
        }
        return scopes;
    }

    static void close(List<AutoCloseable> scopes) {
        for (int i = 0; i < scopes.size(); i++) {
            try {
                scopes.get(i).close();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }
    }

    private static Class<?> contextOf(Copy copy) throws ClassNotFoundException {
        WeakReference<Class<?>> known = copy.context;
        Class<?> context = known == null ? null : known.get();
        if (context == null) {
            context = Class.forName(CONTEXT, false, copy.loader.get());
            copy.context = new WeakReference<>(context);
        }
        return context;
    }
}

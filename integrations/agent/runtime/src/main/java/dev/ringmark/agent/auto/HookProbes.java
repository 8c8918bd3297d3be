package dev.ringmark.agent.auto;

import dev.ringmark.agent.weaving.ArgumentPacking;
import dev.ringmark.agent.weaving.Bridge;
import dev.ringmark.agent.weaving.ProbeField;
import dev.ringmark.agent.weaving.ProbeWeaver;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Gives each hook a probe in {@link Bridge}, which calls its advice. */
final class HookProbes {
    private static final int REFERENCES = 4;

    private final Consumer<String> warnings;
    private final Map<Hook, Integer> ids = new HashMap<>();
    private boolean isClosed;

    private record Entry(String library, Advice advice, Consumer<String> warnings) {
        @SuppressWarnings({"UnusedMethod", "UnusedVariable"}) // A handle calls it, with the parameters of Bridge.enter.
        @Nullable
        Object enter(
                long number,
                long b,
                long c,
                long d,
                @Nullable Object receiver,
                @Nullable Object first,
                @Nullable Object second,
                @Nullable Object third) {
            try {
                Advice.Exit exit = advice.enter(new Advice.Invocation(receiver, first, second, third, number));
                return exit == null ? null : new Leaving(this, exit);
            } catch (Throwable failure) {
                throw report(failure);
            }
        }

        /** Without the failure's message, which may quote the service's values. Bridge counts what is thrown. */
        RuntimeException report(Throwable failure) {
            boolean isOurs = failure instanceof LinkageError || failure instanceof ClassCastException;
            warnings.accept("the probe of " + library + " failed, so events are missing: "
                    + (isOurs ? failure : failure.getClass().getName()));
            return new IllegalStateException(failure);
        }
    }

    private record Leaving(Entry entry, Advice.Exit exit) implements ObjLongConsumer<@Nullable Object> {
        @Override
        public void accept(@Nullable Object value, long number) {
            run(value, number, null);
        }

        void run(@Nullable Object value, long number, @Nullable Throwable thrown) {
            try {
                exit.exit(value, number, thrown);
            } catch (Throwable failure) {
                throw entry.report(failure);
            }
        }
    }

    HookProbes(Consumer<String> warnings) {
        this.warnings = warnings;
    }

    /** Returns false once the recording has ended. */
    boolean weave(String library, Hook hook, ClassNode type, MethodNode method) {
        Integer id = idOf(library, hook);
        if (id != null) {
            new ProbeWeaver(method, new ArgumentPacking(argumentsOf(method)), true, id).weave(type.version);
        }
        return id != null;
    }

    synchronized long takeFailures() {
        return ids.values().stream().mapToLong(Bridge::takeFailures).sum();
    }

    /** Disables the probes at once, though their code stays until the classes are retransformed. */
    synchronized void close() {
        isClosed = true;
        ids.values().forEach(Bridge::remove);
    }

    private synchronized @Nullable Integer idOf(String library, Hook hook) {
        return isClosed
                ? null
                : ids.computeIfAbsent(hook, first -> {
                    try {
                        MethodHandle enter = MethodHandles.lookup()
                                .bind(new Entry(library, hook.advice, warnings), "enter", ArgumentPacking.TYPE);
                        return Bridge.add(enter, (call, thrown) -> ((Leaving) call).run(null, 0, thrown), false);
                    } catch (ReflectiveOperationException e) {
                        throw new LinkageError(e.toString(), e);
                    }
                });
    }

    private static List<ProbeField> argumentsOf(MethodNode method) {
        boolean isStatic = (method.access & Opcodes.ACC_STATIC) != 0;
        List<ProbeField> passed = new ArrayList<>(
                List.of(ProbeField.unrecorded(isStatic ? ProbeField.NULL : 0, Type.getType(Object.class))));
        int references = 1;
        int primitives = 0;
        int local = isStatic ? 0 : 1;
        for (Type parameter : Type.getArgumentTypes(method.desc)) {
            if (parameter.getSort() < Type.ARRAY ? primitives++ == 0 : references++ < REFERENCES) {
                passed.add(ProbeField.unrecorded(local, parameter));
            }
            local += parameter.getSize();
        }
        return passed;
    }
}

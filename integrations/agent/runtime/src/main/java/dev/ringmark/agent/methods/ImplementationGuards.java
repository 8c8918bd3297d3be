package dev.ringmark.agent.methods;

import dev.ringmark.agent.weaving.ArgumentPacking;
import dev.ringmark.agent.weaving.ClassHierarchy;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Decides which calls of an implementation begin a span. It takes and returns handles of {@link ArgumentPacking#TYPE}. */
final class ImplementationGuards {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    private static final MethodHandle NO_SPAN = MethodHandles.empty(ArgumentPacking.TYPE);

    private final Map<String, Subtypes> subtypes = new ConcurrentHashMap<>();
    private final Map<String, Group> groups = new ConcurrentHashMap<>();

    /** A method that a subtype inherits also serves objects that are not of the named type. */
    MethodHandle ifInstanceOf(String className, MethodHandle receiver, MethodHandle begin)
            throws ReflectiveOperationException {
        MethodHandle test = LOOKUP.bind(
                subtypes.computeIfAbsent(className, Subtypes::new),
                "hasInstance",
                MethodType.methodType(boolean.class, Object.class));
        return MethodHandles.guardWithTest(MethodHandles.filterReturnValue(receiver, test), begin, NO_SPAN);
    }

    /** Only the outermost of the implementations that wrap each other on a thread has a span. */
    MethodHandle ifOutermost(String groupName, MethodHandle begin) throws ReflectiveOperationException {
        Group group = groups.computeIfAbsent(groupName, first -> new Group());
        return MethodHandles.guardWithTest(
                LOOKUP.bind(group, "isOutside", MethodType.methodType(boolean.class)),
                MethodHandles.filterReturnValue(begin, LOOKUP.bind(group, "enter", MethodType.genericMethodType(1))),
                NO_SPAN);
    }

    /** By name, since the method's class loader may not see the type. */
    static final class Subtypes extends ClassValue<Boolean> {
        private final String className;

        Subtypes(String className) {
            this.className = className;
        }

        boolean hasInstance(Object receiver) {
            return get(receiver.getClass());
        }

        @Override
        protected Boolean computeValue(Class<?> type) {
            for (Class<?> supertype : ClassHierarchy.lineageOf(type)) {
                if (supertype.getName().equals(className)) {
                    return true;
                }
            }
            return false;
        }
    }

    /** Threads hold only an array, so they do not pin the agent's class loader. */
    static final class Group extends ThreadLocal<boolean[]> {
        @Override
        protected boolean[] initialValue() {
            return new boolean[1];
        }

        boolean isOutside() {
            return !get()[0];
        }

        Object enter(Object call) {
            OutermostCall outermost = new OutermostCall(get(), call);
            // Set last and cleared first, so that a stack overflow does not leave it set.
            outermost.isInside[0] = true;
            return outermost;
        }
    }

    private static final class OutermostCall implements OpenCall {
        final boolean[] isInside;
        private final Object call;

        OutermostCall(boolean[] isInside, Object call) {
            this.isInside = isInside;
            this.call = call;
        }

        @Override
        public void accept(@Nullable Object object, long bits) {
            isInside[0] = false;
            OpenCall.end(call, object, bits);
        }

        @Override
        public void fail(@Nullable String reason) {
            isInside[0] = false;
            OpenCall.endFailed(call, reason);
        }
    }
}

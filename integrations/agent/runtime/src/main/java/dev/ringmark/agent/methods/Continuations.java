package dev.ringmark.agent.methods;

import dev.ringmark.agent.weaving.KotlinBytecode;
import dev.ringmark.agent.weaving.PackageOpener;
import java.lang.reflect.Field;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the fields of Kotlin's continuations and results, whose classes the agent cannot see. It calls no method. */
final class Continuations {
    private final FieldByClass label;
    private final FieldByClass caller;
    private final FieldByClass exception;

    Continuations(PackageOpener access) {
        label = new FieldByClass(access, type -> isStateOfFunction(type) ? "label" : null);
        caller = new FieldByClass(access, type -> switch (type.getName()) {
            case KotlinBytecode.RESUMING_CLASS -> "completion";
            // That of withContext, coroutineScope and withTimeout.
            case "kotlinx.coroutines.internal.ScopeCoroutine" -> "uCont";
            default -> null;
        });
        exception =
                new FieldByClass(access, type -> type.getName().equals("kotlin.Result$Failure") ? "exception" : null);
    }

    /** A state machine resumes its function by calling it again, with the sign bit of its label set. */
    boolean isResuming(Object continuation) throws IllegalAccessException {
        return label.read(continuation) instanceof Integer state && state < 0;
    }

    /** The continuation that waits for this one's result, if that is known. */
    @Nullable
    Object callerOf(Object continuation) throws IllegalAccessException {
        return caller.read(continuation);
    }

    /** Null unless a continuation is resumed with an exception. */
    @Nullable
    Throwable failureIn(@Nullable Object result) throws IllegalAccessException {
        return result == null ? null : (Throwable) exception.read(result);
    }

    static boolean isSuspension(@Nullable Object returned) {
        return returned instanceof Enum<?> value
                && value.getDeclaringClass().getName().equals(KotlinBytecode.SUSPENDED_CLASS);
    }

    private static boolean isStateOfFunction(Class<?> type) {
        Class<?> superclass = type.getSuperclass();
        return superclass != null && KotlinBytecode.FUNCTION_STATES.contains(superclass.getName());
    }

    /** As in {@link FieldPath}, the cached values are JDK types only. */
    private static final class FieldByClass extends ClassValue<Optional<Field>> {
        private final PackageOpener access;
        private final Function<Class<?>, @Nullable String> nameIn;

        /** @param nameIn gives the field's name for a class that may declare it */
        FieldByClass(PackageOpener access, Function<Class<?>, @Nullable String> nameIn) {
            this.access = access;
            this.nameIn = nameIn;
        }

        @Nullable
        Object read(Object owner) throws IllegalAccessException {
            Optional<Field> field = get(owner.getClass());
            return field.isEmpty() ? null : field.get().get(owner);
        }

        @Override
        protected Optional<Field> computeValue(Class<?> owner) {
            for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
                String name = nameIn.apply(type);
                if (name != null) {
                    try {
                        return Optional.of(access.open(type.getDeclaredField(name)));
                    } catch (NoSuchFieldException e) {
                        return Optional.empty();
                    }
                }
            }
            return Optional.empty();
        }
    }
}

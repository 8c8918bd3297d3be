package dev.ringmark.agent.auto.executors;

import java.lang.reflect.Field;
import java.util.Optional;

/** OpenTelemetry's Java agent wraps a lambda in {@code execute}, before or after the hook there has seen it. */
final class OpenTelemetryWrapper {
    private static final String NAME = "io.opentelemetry.javaagent.bootstrap.executors.ContextPropagatingRunnable";

    private static final ClassValue<Optional<Field>> DELEGATE = new ClassValue<>() {
        @Override
        protected Optional<Field> computeValue(Class<?> wrapper) {
            try {
                Field delegate = wrapper.getDeclaredField("delegate");
                delegate.setAccessible(true);
                return Optional.of(delegate);
            } catch (NoSuchFieldException otherVersion) {
                return Optional.empty();
            }
        }
    };

    private OpenTelemetryWrapper() {}

    static Object unwrap(Object task) throws IllegalAccessException {
        Field delegate = task.getClass().getName().equals(NAME)
                ? DELEGATE.get(task.getClass()).orElse(null)
                : null;
        Object inner = delegate == null ? null : delegate.get(task);
        return inner == null ? task : inner;
    }
}
